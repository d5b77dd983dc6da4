prefix: 198.19.0.0/16
description: Pods
