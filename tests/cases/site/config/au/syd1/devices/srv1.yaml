extends: big
name: "SRV:1"
serial: 2FJ6WP3
rack: a01
position: 10
custom_fields: {owner: "${dba}"}
context: {log: {level: debug}, skew: -0.5, none: ~}
interfaces:
  eno1: {cable: tor/1/1, renamed_from: em1}
  lo: {addresses: [198.18.255.1/32, 198.18.15.200]}
networks:
  oob: {address: 198.18.16.11, dns_name: srv1-bmc.example.net}
