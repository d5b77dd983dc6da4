manufacturer: Arista
model: DCS-7050SX3-48YC8
slug: arista-dcs-7050sx3-48yc8
u_height: 1
is_full_depth: false
interfaces:
  - {name: Management1, type: 1000base-t, mgmt_only: true}
  - {name: Ethernet1, type: 25gbase-x-sfp28}
  - {name: Ethernet2, type: 25gbase-x-sfp28}
  - {name: Ethernet3, type: 25gbase-x-sfp28}
  - {name: Ethernet4, type: 25gbase-x-sfp28}
  - {name: Ethernet5, type: 25gbase-x-sfp28}
  - {name: Ethernet6, type: 25gbase-x-sfp28}
  - {name: Ethernet7, type: 25gbase-x-sfp28}
  - {name: Ethernet8, type: 25gbase-x-sfp28}
  - {name: Ethernet9, type: 25gbase-x-sfp28}
  - {name: Ethernet10, type: 25gbase-x-sfp28}
  - {name: Ethernet11, type: 25gbase-x-sfp28}
  - {name: Ethernet12, type: 25gbase-x-sfp28}
  - {name: Ethernet13, type: 25gbase-x-sfp28}
  - {name: Ethernet14, type: 25gbase-x-sfp28}
  - {name: Ethernet15, type: 25gbase-x-sfp28}
  - {name: Ethernet16, type: 25gbase-x-sfp28}
  - {name: Ethernet17, type: 25gbase-x-sfp28}
  - {name: Ethernet18, type: 25gbase-x-sfp28}
  - {name: Ethernet19, type: 25gbase-x-sfp28}
  - {name: Ethernet20, type: 25gbase-x-sfp28}
  - {name: Ethernet21, type: 25gbase-x-sfp28}
  - {name: Ethernet22, type: 25gbase-x-sfp28}
  - {name: Ethernet23, type: 25gbase-x-sfp28}
  - {name: Ethernet24, type: 25gbase-x-sfp28}
  - {name: Ethernet49/1, type: 100gbase-x-qsfp28}
