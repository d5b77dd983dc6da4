prefix: 198.18.15.0/24
description: syd1 production
site: syd1
dhcp:
  start: 200
  stop: 220
router: 254
dns: [198.18.200.7]
next_server: 198.18.19.19
domain: main.example.net
