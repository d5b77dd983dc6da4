cluster: pve
host: web2
vcpus: 1.5
context: {ntp: [192.0.2.1]}
interfaces:
  eth0: {vlans: [30]}
disks: {root: 20000}
