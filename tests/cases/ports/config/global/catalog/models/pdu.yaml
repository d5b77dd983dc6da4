manufacturer: Acme
model: PDU 2
slug: acme-pdu-2
u_height: 0
power-ports:
  - {name: Inlet, type: iec-60320-c20}
power-outlets:
  - {name: Outlet 1, type: iec-60320-c13, power_port: Inlet, feed_leg: A}
  - {name: Outlet 2, type: iec-60320-c13, power_port: Inlet, feed_leg: A}
  - {name: Outlet 3, type: iec-60320-c13, power_port: Inlet, feed_leg: A}
