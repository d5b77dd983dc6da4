extends: base
cluster: pve
host: srv1
vcpus: 0.5
memory_mb: 4096
disk_mb: 40000
networks: {prod: ""}
