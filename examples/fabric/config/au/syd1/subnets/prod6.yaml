prefix: 2001:db8:1:1::/64
site: syd1
vlan: {id: 110, name: prod}
router: 1
