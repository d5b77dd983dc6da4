role: worker
model_hint: cx33
provision:
  platform: debian-12
networks:
  cluster: 10.40.1.21
