state: {backend: local}
kea: file
tokens: env
silence: [restricted-scope]
dcs:
  au/syd1: {netbox: false, kea: file}
