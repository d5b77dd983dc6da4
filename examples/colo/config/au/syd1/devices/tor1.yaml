extends: tor
rack: r1
interfaces:
  Ethernet49/1: {cable: tor2/Ethernet49/1}
  Loopback0: {addresses: [198.18.255.1/32]}
console: {Console: con1/Port 1}
networks:
  oob: 198.18.16.1
