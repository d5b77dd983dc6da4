role: roles::base
model_hint: optiplex-3070
status: planned
description: Front end
asset_tag: A-100
tags: pci
networks:
  mgmt: ""
  mgmt6: 2001:db8:0:20:0:0:0:A
  bmc: {address: 198.18.20.100, interface: idrac, mac: d08e.7910.0007}
