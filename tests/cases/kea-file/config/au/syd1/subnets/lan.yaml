prefix: 198.18.15.0/24
router: 254
dns: [198.18.19.17, 198.18.19.16]
domain: example.net
next_server: 198.18.19.19
dhcp:
  start: 200
  stop: 220
  lease_time: 3600
  boot_file: default.0
  reservations: true
  options:
    - {name: ntp-servers, data: 198.18.19.1}
    - {name: ztp-url, code: 239, type: string, data: 'http://boot.example.net/"ztp"', always_send: true}
    - {name: relays, code: 224, type: [uint8, ipv4-address], array: true, data: "1, 198.18.19.2, 198.18.19.3"}
