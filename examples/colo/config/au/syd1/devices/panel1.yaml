extends: panel
rack: r1
rear_ports:
  Trunk: {to: panel2/Trunk, label: T-01, type: mmf-om4, length: 5m}
front_ports:
  "1": tor1/Ethernet2
