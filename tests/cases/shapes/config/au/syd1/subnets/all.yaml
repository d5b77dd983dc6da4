prefix: 198.18.0.0/16
status: container
vrf: prod
