role: firewall
model_hint: netgate-8200
position: 40
networks:
  prod: {interface: ix0}
  prod6: {interface: ix0}
