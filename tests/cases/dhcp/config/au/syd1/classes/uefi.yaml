arch_hex: [7, 9]
test: not member('ipxe')
boot_file: ipxe.efi
