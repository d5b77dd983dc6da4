role: console-server
model_hint: opengear-cm7116
rack: r1
position: 38
interfaces:
  eth0: {cable: oob2/ge-1/0/0}
networks:
  oob: {address: 198.18.16.3, interface: eth0}
services: {ssh: tcp/22}
