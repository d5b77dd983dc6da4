prefix: 2001:db8:2:2::/64
site: mel1
vlan: {id: 220, name: storage}
