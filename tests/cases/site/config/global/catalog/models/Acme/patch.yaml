manufacturer: Acme
model: Patch 24
slug: acme-patch--24
u_height: 0.5
is_full_depth: false
interfaces:
  - {name: "1/1", type: 1000base-t}
  - {name: "1/2", type: 1000base-t}
