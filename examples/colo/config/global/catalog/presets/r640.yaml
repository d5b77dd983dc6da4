role: server
model_hint: dell-poweredge-r640
interfaces:
  eno[1-2]: {type: 25gbase-x-sfp28, lag: bond0}
  bond0: {mtu: 9000, vlans: [15, 17]}
  bond0.15: {parent: bond0}
  idrac: {bmc: true}
networks:
  prod: {address: "", interface: bond0.15}
  oob: {interface: idrac}
primary_network: prod
