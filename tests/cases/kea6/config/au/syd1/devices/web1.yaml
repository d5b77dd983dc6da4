role: base
model_hint: m1
networks: {six: "2001:db8:15::14"}
bootstrap_mac: a4:bb:6d:00:00:14
