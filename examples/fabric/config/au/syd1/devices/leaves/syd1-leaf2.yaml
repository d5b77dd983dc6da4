extends: leaf
position: 41
serial: JPE100002
networks: {mgmt: 12}
