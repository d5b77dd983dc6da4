role: roles::base
model_hint: optiplex-3070
networks:
  mgmt: 198.18.20.1
