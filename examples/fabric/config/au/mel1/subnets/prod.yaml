prefix: 198.18.21.0/24
site: mel1
vlan: {id: 210, name: prod}
router: 1
