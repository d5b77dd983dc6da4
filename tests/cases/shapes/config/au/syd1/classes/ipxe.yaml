test: option[77].hex == 'iPXE' or option[175].exists
arch_hex: 0
boot_file: menu.ipxe
