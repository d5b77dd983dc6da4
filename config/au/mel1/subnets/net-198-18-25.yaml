prefix: 198.18.25.0/24
description: mel1 production
site: mel1
dhcp:
  start: 10
  stop: 49
# The pool is low in this subnet, so allocations are drawn from above it.
allocate: {start: 100, stop: 199}
router: 1
dns: [198.18.200.7]
next_server: 198.18.19.19
domain: main.example.net
