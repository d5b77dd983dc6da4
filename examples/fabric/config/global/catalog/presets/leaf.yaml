role: leaf
model_hint: arista-dcs-7050sx3-48yc8
rack: r1
face: rear
mirror_ports: {lag: "Port-Channel{port}"}
interfaces:
  Ethernet49/1: {description: Peer link, mtu: 9214, vlans: [prod, storage]}
networks:
  mgmt: {interface: Management1}
