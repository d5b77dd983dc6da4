extends: r640
rack: r2
position: 10
cluster: pve1
interfaces:
  eno1: {cable: tor1/Ethernet2}
  eno2: {cable: tor2/Ethernet2}
networks:
  oob: 198.18.16.12
