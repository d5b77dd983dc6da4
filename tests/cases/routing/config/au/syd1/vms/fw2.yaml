renamed_from: fw-b
networks:
  prod: {address: 198.18.15.3, interface: eth0}
disks: {root: 20000, data: 40000}
services:
  dhcp: udp/67-68,4011
  telnet: ""
