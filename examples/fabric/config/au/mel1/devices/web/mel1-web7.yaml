extends: web
position: 7
serial: CN200007
interfaces:
  eno1: {cable: leaf1/Ethernet7, mac: "b4:96:91:02:07:01"}
  eno2: {cable: leaf2/Ethernet7, mac: "b4:96:91:02:07:02"}
networks: {prod: 107}
