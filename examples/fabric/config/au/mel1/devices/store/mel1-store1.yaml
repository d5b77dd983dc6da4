extends: store
position: 11
serial: CN200009
interfaces:
  eno1: {cable: leaf1/Ethernet9, mac: "b4:96:91:02:09:01"}
  eno2: {cable: leaf2/Ethernet9, mac: "b4:96:91:02:09:02"}
networks: {prod: 109, storage: 109}
