role: roles::base
model_hint: optiplex-3070
networks:
  lab: ""
bootstrap_mac: a4:bb:6d:00:00:01
renamed_from: old1
