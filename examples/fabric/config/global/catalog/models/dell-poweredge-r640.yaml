manufacturer: Dell
model: PowerEdge R640
slug: dell-poweredge-r640
u_height: 1
is_full_depth: true
interfaces:
  - {name: eno1, type: 25gbase-x-sfp28}
  - {name: eno2, type: 25gbase-x-sfp28}
