rack: r1
interfaces:
  eno[1-2]: {lag: bond0}
  bond0: {native_vlan: prod}
networks:
  prod: {interface: bond0}
primary_network: prod
