role: worker
model_hint: n2-standard-8
provision:
  platform: debian-cloud/debian-12
networks:
  cluster: 198.18.32.21
