manufacturer: Dell
model: PowerEdge R640
slug: dell-poweredge-r640
u_height: 1
is_full_depth: true
interfaces:
  - {name: idrac, type: 1000base-t, mgmt_only: true}
