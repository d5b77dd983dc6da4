role: web
model_hint: r640
pxe: true
bootstrap_mac: "02:00:00:00:00:02"
networks:
  mgmt: ""
front_ports: {"1": circuit/up}
