role: base
model_hint: m1
interfaces:
  eth0: {mac: "a4:bb:6d:00:00:16"}
  eth0.15: {parent: eth0}
networks:
  mgmt: {address: 198.18.15.16, interface: eth0.15}
