extends: guest
host: srv2
networks:
  prod6: 2001:db8:15::54
services: {dns: udp/53}
