cluster: pve1
networks:
  mgmt: {address: 198.18.15.17, interface: eth0, mac: "52:54:00:00:00:17"}
