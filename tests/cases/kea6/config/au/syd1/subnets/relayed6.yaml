prefix: 2001:db8:16::/64
dhcp: {pools: [{start: 256, stop: 511}], subnet_id: 16}
