role: roles::k8s::node
model_hint: optiplex-3060
networks:
  mgmt: 198.18.15.1/24
