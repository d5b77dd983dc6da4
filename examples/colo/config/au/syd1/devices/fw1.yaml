extends: firewall
rack: r1
interfaces:
  ix0: {cable: tor1/Ethernet48}
networks:
  prod: 198.18.15.2
