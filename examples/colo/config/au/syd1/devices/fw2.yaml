extends: firewall
rack: r2
interfaces:
  ix0: {cable: tor2/Ethernet48}
networks:
  prod: 198.18.15.3
  prod6: 2001:db8:15::3
