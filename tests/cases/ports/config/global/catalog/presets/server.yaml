role: server
model_hint: acme-server
power:
  PSU[1-2]: {allocated_draw: 300}
