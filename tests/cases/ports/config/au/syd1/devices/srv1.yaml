extends: server
rack: r1
position: 12
interfaces:
  eno1:
    cable: {to: panel1/1, label: A-17, type: smf-os2, length: 2.5m, color: "#FFEB3B", status: planned, description: Uplink}
  eno2: {cable: panel2/B}
power:
  PSU1: pdu1/Outlet 1
  PSU2: {to: strip/2, type: power, reversed: true}
console: {Serial: con1/ttyS1}
