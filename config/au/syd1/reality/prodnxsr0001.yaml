# Written by `infragen backfill` from the host's facts. The next run replaces any edit.
certname: prodnxsr0001.main.example.net
identity:
  manufacturer: Dell Inc.
  model: OptiPlex 3060
  serial: 7QX4KT2
  uuid: 4c4c4544-0051-5810-8034-b7c04f4b5432
interfaces:
  - name: enp1s0
    mac: a4:bb:6d:10:00:01
    physical: true
    ips:
      - 198.18.15.1/24
  - name: flannel.1
    mac: 3a:9c:55:10:00:01
    ips:
      - 198.19.1.0/32
  - name: kube-lb0
    mac: 92:07:e4:10:00:01
    ips:
      - 198.18.200.7/32
inventory:
  cpu:
    model: Intel(R) Core(TM) i5-8500T CPU @ 2.10GHz
    count: 6
  memory_bytes: 33395216384
  disks:
    - name: sda
      model: SanDisk X600 M.2
      serial: "190000000101"
      size_bytes: 256060514304
