extends: store
position: 15
serial: CN200011
interfaces:
  eno1: {cable: leaf1/Ethernet11, mac: "b4:96:91:02:0b:01"}
  eno2: {cable: leaf2/Ethernet11, mac: "b4:96:91:02:0b:02"}
networks: {prod: 111, storage: 111}
