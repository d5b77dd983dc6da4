tokens: env
dcs:
  au/syd1: {netbox: false, kea: true}
