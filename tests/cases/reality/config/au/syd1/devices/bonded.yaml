role: roles::base
model_hint: optiplex-3070
networks:
  mgmt: ""
  stor: 198.18.21.5
