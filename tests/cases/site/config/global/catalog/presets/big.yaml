extends: base
model_hint: Big 2
interfaces:
  eno[1-2]: {type: 10GBASE-T, lag: bond0}
  eno2: {enabled: false}
  bond0: {mtu: 9000, vlans: [30, 15], native_vlan: 40}
  bond0.15: {parent: bond0}
  ilo: {bmc: true}
networks:
  prod: {address: "", interface: bond0.15}
  oob: {interface: ilo}
