extends: web
position: 4
serial: CN200004
interfaces:
  eno1: {cable: leaf1/Ethernet4, mac: "b4:96:91:02:04:01"}
  eno2: {cable: leaf2/Ethernet4, mac: "b4:96:91:02:04:02"}
networks: {prod: 104}
