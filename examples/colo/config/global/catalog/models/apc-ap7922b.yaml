manufacturer: APC
model: AP7922B
slug: apc-ap7922b
u_height: 2
is_full_depth: false
power-ports:
  - {name: Inlet, type: iec-60309-p-n-e-6h}
power-outlets:
  - {name: Outlet 1, type: iec-60320-c13, power_port: Inlet}
  - {name: Outlet 2, type: iec-60320-c13, power_port: Inlet}
  - {name: Outlet 3, type: iec-60320-c13, power_port: Inlet}
  - {name: Outlet 4, type: iec-60320-c13, power_port: Inlet}
