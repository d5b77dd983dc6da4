extends: r640
rack: r1
position: 10
cluster: pve1
interfaces:
  eno1: {cable: tor1/Ethernet1}
  eno2: {cable: tor2/Ethernet1}
power: {PSU1: pdu1/Outlet 1, PSU2: pdu2/Outlet 1}
networks:
  oob: 198.18.16.11
