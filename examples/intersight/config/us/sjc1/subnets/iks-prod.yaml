prefix: 198.18.64.0/24
description: Production cluster
router: 1
# Intersight hands these out to nodes and load balancers.
allocate:
  start: 100
  stop: 149
