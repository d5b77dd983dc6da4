role: master
model_hint: cx23
provision:
  platform: debian-12
networks:
  cluster: 10.40.1.11
