manufacturer: Dell
model: PowerEdge R740xd
slug: dell-poweredge-r740xd
u_height: 2
is_full_depth: true
interfaces:
  - {name: eno1, type: 25gbase-x-sfp28}
  - {name: eno2, type: 25gbase-x-sfp28}
