test: member('phones') and member('bios')
