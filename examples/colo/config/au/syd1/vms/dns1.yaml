extends: guest
host: srv1
