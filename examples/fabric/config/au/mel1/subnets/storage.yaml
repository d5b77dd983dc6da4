prefix: 198.18.22.0/24
site: mel1
vlan: {id: 220, name: storage}
