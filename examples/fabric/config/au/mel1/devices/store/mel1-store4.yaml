extends: store
position: 17
serial: CN200012
interfaces:
  eno1: {cable: leaf1/Ethernet12, mac: "b4:96:91:02:0c:01"}
  eno2: {cable: leaf2/Ethernet12, mac: "b4:96:91:02:0c:02"}
networks: {prod: 112, storage: 112}
