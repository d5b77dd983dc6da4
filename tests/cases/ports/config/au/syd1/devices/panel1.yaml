role: panel
model_hint: acme-cassette
front_ports: {"2": circuit/transit}
rear_ports: {MPO: panel2/trunk}
