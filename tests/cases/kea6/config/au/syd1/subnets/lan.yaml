prefix: 198.18.15.0/24
dhcp: {pools: [], subnet_id: 16, reservations: true}
