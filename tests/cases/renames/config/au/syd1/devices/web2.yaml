role: roles::base
model_hint: optiplex-3070
networks:
  lab: 198.18.20.2
renamed_from: [older2, old2]
