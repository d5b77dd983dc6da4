provider: Example IX
type: Peering
description: Port 7
