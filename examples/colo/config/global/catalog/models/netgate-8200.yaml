manufacturer: Netgate
model: "8200"
slug: netgate-8200
u_height: 1
is_full_depth: false
interfaces:
  - {name: ix0, type: 10gbase-x-sfpp}
  - {name: ix1, type: 10gbase-x-sfpp}
