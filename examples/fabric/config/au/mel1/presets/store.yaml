# Merged over the catalogue's `store`. The sub-interface is named for this dc's VLAN.
interfaces:
  bond0.220: {parent: bond0}
networks:
  storage: {interface: bond0.220}
