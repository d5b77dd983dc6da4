cluster: DO-AMS3
site: ""
host: ""
interfaces:
  eth0: {native_vlan: 15, description: Uplink}
