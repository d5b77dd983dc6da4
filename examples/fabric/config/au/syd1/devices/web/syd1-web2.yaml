extends: web
position: 2
serial: CN100002
interfaces:
  eno1: {cable: leaf1/Ethernet2, mac: "b4:96:91:01:02:01"}
  eno2: {cable: leaf2/Ethernet2, mac: "b4:96:91:01:02:02"}
networks: {prod: 102}
