prefix: 198.18.32.0/24
description: Kubernetes nodes
router: 1
