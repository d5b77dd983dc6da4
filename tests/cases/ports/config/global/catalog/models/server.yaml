manufacturer: Acme
model: Server
slug: acme-server
power-ports:
  - {name: PSU1, type: iec-60320-c14, maximum_draw: 750}
  - {name: PSU2, type: iec-60320-c14, maximum_draw: 750}
console-ports:
  - {name: Serial, type: de-9}
