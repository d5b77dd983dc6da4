manufacturer: Dell
model: PowerEdge R640
slug: dell-poweredge-r640
u_height: 1
is_full_depth: true
interfaces:
  - {name: idrac, type: 1000base-t, mgmt_only: true}
power-ports:
  - {name: PSU1, type: iec-60320-c14, maximum_draw: 750, allocated_draw: 200}
  - {name: PSU2, type: iec-60320-c14, maximum_draw: 750, allocated_draw: 200}
