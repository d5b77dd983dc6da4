extends: leaf
position: 42
serial: JPE200001
interfaces:
  Ethernet49/1: {cable: leaf2/Ethernet49/1}
networks: {mgmt: 11}
