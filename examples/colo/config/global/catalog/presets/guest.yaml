cluster: pve1
vcpus: 2
memory_mb: 4096
disk_mb: 40000
networks:
  prod: ""
