extends: server
role: storage
model_hint: dell-poweredge-r740xd
interfaces:
  bond0: {mtu: 9000, vlans: [storage]}
