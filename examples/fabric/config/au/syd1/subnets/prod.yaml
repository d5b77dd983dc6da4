prefix: 198.18.11.0/24
site: syd1
vlan: {id: 110, name: prod}
router: 1
