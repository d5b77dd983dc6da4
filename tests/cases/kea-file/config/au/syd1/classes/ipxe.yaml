order: 1
test: option[77].hex == 'iPXE' and not member('phones')
boot_file: http://boot.example.net/menu.ipxe
