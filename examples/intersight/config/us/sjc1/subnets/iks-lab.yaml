prefix: 198.18.65.0/24
description: Lab cluster
router: 1
