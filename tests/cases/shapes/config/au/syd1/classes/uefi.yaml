arch_hex: [7, "0x0009"]
boot_file: ipxe.efi
