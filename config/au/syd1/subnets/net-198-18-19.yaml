# No dhcp block, so this prefix is in NetBox only.
prefix: 198.18.19.0/24
description: syd1 services
site: syd1
router: 254
