role: master
model_hint: m1.xlarge
provision:
  platform: fedora-coreos
networks:
  cluster: 198.18.48.11
