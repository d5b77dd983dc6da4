manufacturer: Generic
model: LC patch panel
slug: generic-lc-panel
u_height: 1
is_full_depth: false
rear-ports:
  - {name: Trunk, type: mpo, positions: 2}
front-ports:
  - {name: "1", type: lc, rear_port: Trunk, rear_port_position: 1}
  - {name: "2", type: lc, rear_port: Trunk, rear_port_position: 2}
