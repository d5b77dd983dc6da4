role: base
model_hint: m1
networks: {mgmt: 198.18.15.15}
