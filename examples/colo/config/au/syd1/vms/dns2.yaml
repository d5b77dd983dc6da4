extends: guest
host: srv2
