interfaces:
- {name: enp1s0, mac: "a4:bb:6d:00:00:09", physical: true, ips: [198.18.20.9/24]}
- {name: loopback0, ips: [198.18.23.1/32]}
