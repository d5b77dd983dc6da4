# Intent only: `infragen backfill` finds the serial number, NICs and disks.
role: roles::base
model_hint: optiplex-3070
networks:
  mgmt: 192.0.2.10/24   # or "" for the next available address
