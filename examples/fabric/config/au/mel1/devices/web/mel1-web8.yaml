extends: web
position: 8
serial: CN200008
interfaces:
  eno1: {cable: leaf1/Ethernet8, mac: "b4:96:91:02:08:01"}
  eno2: {cable: leaf2/Ethernet8, mac: "b4:96:91:02:08:02"}
networks: {prod: 108}
