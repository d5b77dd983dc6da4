role: no
model_hint: 0012345
networks:
  for: 198.18.20.2
provision: {profile: 1e10, platform: "007"}
