prefix: 2001:db8:2:1::/64
site: mel1
vlan: {id: 210, name: prod}
router: 1
