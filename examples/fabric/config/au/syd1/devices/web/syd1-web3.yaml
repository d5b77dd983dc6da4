extends: web
position: 3
serial: CN100003
interfaces:
  eno1: {cable: leaf1/Ethernet3, mac: "b4:96:91:01:03:01"}
  eno2: {cable: leaf2/Ethernet3, mac: "b4:96:91:01:03:02"}
networks: {prod: 103}
