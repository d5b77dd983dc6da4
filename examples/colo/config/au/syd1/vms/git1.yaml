extends: guest
host: srv1
memory_mb: 16384
