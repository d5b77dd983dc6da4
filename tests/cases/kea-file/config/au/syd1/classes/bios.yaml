arch_hex: 0
boot_file: undionly.kpxe
