prefix: 2001:db8:25::/64
