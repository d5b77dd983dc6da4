prefix: 2001:db8:15::/64
vrf: blue
renamed_from: [six]
