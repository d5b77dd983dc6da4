extends: leaf
position: 41
serial: JPE200002
networks: {mgmt: 12}
