role: roles::base
model_hint: optiplex-3070
networks:
  mgmt: 198.18.20.10
bootstrap_mac: a4:bb:6d:00:00:10
