prefix: 198.18.15.0/24
vrf: blue
router: 1
router_group:
  protocol: vrrp3
  id: 15
  name: Prod gateway
  description: Fails over to the VM
  members: {sw1/irb.15: 200, fw2/eth0: 100}
allocate: {start: 20, stop: 99}
ranges:
  - {start: 160, stop: 169}
  - {start: 100, stop: 150, description: printers}
