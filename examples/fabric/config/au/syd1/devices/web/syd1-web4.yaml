extends: web
position: 4
serial: CN100004
interfaces:
  eno1: {cable: leaf1/Ethernet4, mac: "b4:96:91:01:04:01"}
  eno2: {cable: leaf2/Ethernet4, mac: "b4:96:91:01:04:02"}
networks: {prod: 104}
