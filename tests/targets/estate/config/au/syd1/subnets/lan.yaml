prefix: 198.18.15.0/24
description: The LAN
site: syd1
router: 254
vlan: {id: 15, name: lan}
tags: [core]
allocate: {start: 100, stop: 149}
dhcp: {start: 200, stop: 220, lease_time: 600, boot_file: ipxe.efi}
dns: [192.0.2.53]
next_server: 198.18.15.9
domain: main.example.net
ranges: [{start: 230, stop: 239, description: printers}]
