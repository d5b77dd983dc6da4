prefix: 198.18.20.0/24
router: 1
dhcp: {start: 200, stop: 220}
renamed_from: [test]
