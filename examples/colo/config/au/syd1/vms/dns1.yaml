extends: guest
host: srv1
networks:
  prod6: 2001:db8:15::53
services: {dns: udp/53}
