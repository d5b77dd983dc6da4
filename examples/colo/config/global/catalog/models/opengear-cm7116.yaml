manufacturer: Opengear
model: CM7116
slug: opengear-cm7116
u_height: 1
is_full_depth: false
interfaces:
  - {name: eth0, type: 1000base-t}
console-server-ports:
  - {name: Port 1, type: rj-45}
  - {name: Port 2, type: rj-45}
