prefix: 2001:DB8:0:20::/64
site: syd1
vlan: {id: 20}
router: 1
