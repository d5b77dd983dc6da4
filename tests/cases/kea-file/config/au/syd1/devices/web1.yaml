role: base
model_hint: m1
networks: {mgmt: 198.18.15.14}
bootstrap_mac: A4-BB-6D-00-00-14
