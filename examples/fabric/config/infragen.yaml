tokens: env
providers:
  netbox:
    version: 5.7.0
