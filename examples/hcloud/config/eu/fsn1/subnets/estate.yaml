# Hetzner accepts only RFC 1918 ranges.
prefix: 10.40.0.0/16
description: The private network
status: container
