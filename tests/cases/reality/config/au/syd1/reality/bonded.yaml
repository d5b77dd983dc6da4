identity: {manufacturer: Dell Inc., model: OptiPlex 3070, serial: "0012345", uuid: f0e286a3-e3fe-5f87-bad0-0241247d0096}
interfaces:
- {name: eno1, mac: "b0:26:28:10:00:04", physical: true}
- {name: bond0, mac: "b0:26:28:10:00:04", ips: [198.18.20.1/24]}
- {name: docker0, ips: [198.19.64.1/20]}
- {name: kube-lb0, ips: [198.18.200.7/32]}
- {name: loopback0, ips: [198.18.23.1/32, 198.18.23.2/32]}
inventory:
  cpu: {model: Example CPU, count: 6}
  memory_bytes: 33395216384
  disks: [{name: sda, model: Example SSD, serial: S1, size_bytes: 256060514304}]
