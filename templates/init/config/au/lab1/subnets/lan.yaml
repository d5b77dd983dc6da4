# A NetBox prefix and, with `dhcp`, a Kea scope. The file's name is the subnet's.
prefix: 192.0.2.0/24
description: A sample subnet
site: lab1   # a site that NetBox already has
router: 254
dhcp:
  start: 200
  stop: 220
dns: [192.0.2.253]
domain: example.net
