---
manufacturer: Acme
model: Big 2
slug: acme-big-2
u_height: 2
is_full_depth: true
part_number: B2
airflow: front-to-rear
power-ports: [{name: PSU1, type: iec-60320-c14}]
interfaces:
  - {name: ilo, type: 1000base-t, mgmt_only: true}
