prefix: 2001:db8:1:2::/64
site: syd1
vlan: {id: 120, name: storage}
