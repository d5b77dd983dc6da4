extends: web
position: 5
serial: CN200005
interfaces:
  eno1: {cable: leaf1/Ethernet5, mac: "b4:96:91:02:05:01"}
  eno2: {cable: leaf2/Ethernet5, mac: "b4:96:91:02:05:02"}
networks: {prod: 105}
