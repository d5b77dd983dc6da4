manufacturer: Arista
model: DCS-7050SX3-48YC8
slug: arista-dcs-7050sx3-48yc8
part_number: DCS-7050SX3-48YC8
u_height: 1
is_full_depth: false
interfaces:
  - {name: Management1, type: 1000base-t, mgmt_only: true}
  - {name: Ethernet49/1, type: 100gbase-x-qsfp28}
console-ports:
  - {name: Console, type: rj-45}
