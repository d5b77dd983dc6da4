role: panel
model_hint: home-made
front_ports:
  A: {rear_port: trunk, rear_port_position: 2, type: lc}
  B:
rear_ports:
  trunk: {type: mpo, positions: 2}
  # Alone, the server's `panel2/B` would mean the front port.
  B: srv1/eno2
