identity: {serial: none-for-a-vm}
interfaces: [{name: ens18, mac: "bc:24:11:00:00:01", physical: true, ips: [198.18.15.1/24]}]
inventory: {memory_bytes: 4000000000}
