prefix: 10.40.1.0/24
description: Kubernetes nodes
