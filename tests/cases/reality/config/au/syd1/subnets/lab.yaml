prefix: 198.18.20.0/24
router: 254
dhcp: {start: 200, stop: 220}
