extends: store
position: 11
serial: CN100009
interfaces:
  eno1: {cable: leaf1/Ethernet9, mac: "b4:96:91:01:09:01"}
  eno2: {cable: leaf2/Ethernet9, mac: "b4:96:91:01:09:02"}
networks: {prod: 109, storage: 109}
