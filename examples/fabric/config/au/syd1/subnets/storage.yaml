prefix: 198.18.12.0/24
site: syd1
vlan: {id: 120, name: storage}
