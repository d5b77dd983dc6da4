role: switch
model_hint: ex
interfaces:
  ae0: {type: lag}
  xe-0/0/0: {lag: ae0}
  xe-0/0/1: {cable: circuit/peering}
  lo0: {addresses: [198.18.255.1/32, 2001:db8::1/128]}
networks:
  prod: {address: 198.18.15.2, interface: irb.15}
primary_address: [198.18.255.1, 2001:db8::1]
services: {ssh: tcp/22}
