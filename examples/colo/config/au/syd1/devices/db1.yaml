extends: r640
rack: r1
position: 12
tenant: Acme
interfaces:
  eno1: {cable: tor1/Ethernet3}
  eno2: {cable: tor2/Ethernet3}
power: {PSU1: pdu1/Outlet 3, PSU2: pdu2/Outlet 3}
networks:
  oob: 198.18.16.13
