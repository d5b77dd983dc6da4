role: console
model_hint: con
console_server_ports:
  ttyS1: {type: rj-45, cable: srv1/Serial}
