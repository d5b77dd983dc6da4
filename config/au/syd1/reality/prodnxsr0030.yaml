# Written by `infragen backfill` from the host's facts. The next run replaces any edit.
certname: prodnxsr0030.main.example.net
identity:
  manufacturer: Dell Inc.
  model: OptiPlex 7080
  serial: 9HD2M73
interfaces:
  - name: enp2s0
    mac: a4:bb:6d:10:00:30
    physical: true
    ips:
      - 198.18.15.30/24
