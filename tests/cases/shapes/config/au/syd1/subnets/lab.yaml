prefix: 198.18.20.0/24
site: syd1
vrf: prod
vlan: {id: 20, name: lab}
tags: [pci]
router: 1
router_role: vrrp
dhcp:
  pools: [{start: 10, stop: 19}, {start: 200, stop: 220}]
  lease_time: 3600
  boot_file: undionly.kpxe
  subnet_id: 1661536768
  client_classes: uefi
  options:
  - {name: ntp-servers, data: "198.18.19.1, 198.18.19.2"}
  - {code: 26, data: 9000}
