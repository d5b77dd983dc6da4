role: switch
model_hint: arista-dcs-7050sx3-48yc8
position: 42
face: rear
interfaces:
  Ethernet[1-4]: {type: 25gbase-x-sfp28, mtu: 9000, vlans: [15, 17]}
  Ethernet48: {type: 25gbase-x-sfp28, native_vlan: 15}
  Ethernet49/1: {description: Peer link}
  Loopback0: {type: virtual}
networks:
  oob: {interface: Management1}
