extends: tor
rack: r2
interfaces:
  Loopback0: {addresses: [198.18.255.2/32]}
console: {Console: con1/Port 2}
networks:
  oob: 198.18.16.2
