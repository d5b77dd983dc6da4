manufacturer: Acme
model: Cassette
slug: acme-cassette
rear-ports:
  - {name: MPO, type: mpo, positions: 2}
front-ports:
  - {name: "1", type: lc, positions: 1}
  - {name: "2", type: lc, rear_port: MPO, rear_port_position: 2}
port-mappings:
  - {front_port: "1", front_port_position: 1, rear_port: MPO, rear_port_position: 1}
