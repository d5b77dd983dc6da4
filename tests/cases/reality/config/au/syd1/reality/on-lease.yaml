interfaces:
- {name: enp2s0, mac: "a4:bb:6d:00:00:10", physical: true, ips: [198.18.20.205/24]}
