extends: firewall
rack: r1
interfaces:
  ix0: {cable: tor1/Ethernet48}
  ix1: {cable: circuit/transit}
networks:
  prod: 198.18.15.2
  prod6: 2001:db8:15::2
