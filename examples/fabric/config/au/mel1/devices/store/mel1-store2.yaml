extends: store
position: 13
serial: CN200010
interfaces:
  eno1: {cable: leaf1/Ethernet10, mac: "b4:96:91:02:0a:01"}
  eno2: {cable: leaf2/Ethernet10, mac: "b4:96:91:02:0a:02"}
networks: {prod: 110, storage: 110}
