extends: r640
rack: r2
position: 10
cluster: pve1
interfaces:
  eno1: {cable: {to: panel2/1, label: A-17}}
  eno2: {cable: tor2/Ethernet2}
power: {PSU1: pdu1/Outlet 2, PSU2: pdu2/Outlet 2}
networks:
  oob: 198.18.16.12
