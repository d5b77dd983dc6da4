test: option[77].hex == 'iPXE' or option[175].exists
boot_file: menu.ipxe
