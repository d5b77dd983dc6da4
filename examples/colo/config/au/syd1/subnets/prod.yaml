prefix: 198.18.15.0/24
site: syd1
role: production
vlan: {id: 15, name: prod}
router: 1
router_group: {protocol: vrrp3, id: 15, members: {fw1/ix0: 200, fw2/ix0: 100}}
