certname: web.1.main.example.net
identity: {serial: S1}
interfaces:
  - {name: eth0, mac: "02:00:00:00:00:01", physical: true, ips: [198.18.15.14/24, 198.18.15.15/24]}
