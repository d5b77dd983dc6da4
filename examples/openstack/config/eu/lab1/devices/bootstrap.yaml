role: bootstrap
model_hint: m1.large
provision:
  platform: fedora-coreos
networks:
  cluster: 198.18.48.10
