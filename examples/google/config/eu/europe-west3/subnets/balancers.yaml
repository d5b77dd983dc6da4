prefix: 198.18.33.0/24
description: Internal load balancers
router: 1
