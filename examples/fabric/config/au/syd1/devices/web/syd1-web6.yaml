extends: web
position: 6
serial: CN100006
interfaces:
  eno1: {cable: leaf1/Ethernet6, mac: "b4:96:91:01:06:01"}
  eno2: {cable: leaf2/Ethernet6, mac: "b4:96:91:01:06:02"}
networks: {prod: 106}
