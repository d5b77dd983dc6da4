providers:
  netbox: {version: 5.7.0}
  kea: {source: example/kea}
manufacturers: {optiplex-3070: Dell}
existing:
  roles: [roles::base]
  manufacturers: [Dell]
