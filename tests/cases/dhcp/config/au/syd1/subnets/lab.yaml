prefix: 198.18.16.0/24
dhcp:
  start: 100
  stop: 150
  options:
    - {name: subnet-mask, data: 255.255.255.0}
    - {name: default-ip-ttl, data: 0xf0}
    - {name: geoconf-civic, data: 02 41 55}
    - {code: 78, data: "true, 198.18.19.5"}
    - {code: 121, data: 18C61213C61210FE}
    - {code: 239, data: "'http://boot.example.net/ztp'"}
    - {name: vendor-encapsulated-options}
    - {space: vendor-encapsulated-options-space, code: 1, data: "C6:12:13:05"}
