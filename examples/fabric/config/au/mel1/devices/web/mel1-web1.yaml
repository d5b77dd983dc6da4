extends: web
position: 1
serial: CN200001
interfaces:
  eno1: {cable: leaf1/Ethernet1, mac: "b4:96:91:02:01:01"}
  eno2: {cable: leaf2/Ethernet1, mac: "b4:96:91:02:01:02"}
networks: {prod: 101}
