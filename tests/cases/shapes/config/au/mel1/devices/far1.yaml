role: roles::base
model_hint: optiplex-3070
networks:
  stretched: 198.18.20.150
