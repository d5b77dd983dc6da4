interfaces:
- name: enp1s0
  physical: true
  ips: [198.18.20.77/24]
