test: member('uefi') and member('UNKNOWN')
next_server: 198.18.19.19
