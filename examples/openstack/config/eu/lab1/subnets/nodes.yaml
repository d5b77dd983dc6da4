prefix: 198.18.48.0/24
description: Cluster nodes
router: 1
# Neutron allocates from the pool. Every fixed address lies outside it.
dhcp:
  start: 100
  stop: 250
dns: [192.0.2.53]
