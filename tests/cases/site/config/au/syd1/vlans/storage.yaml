id: 30
description: iSCSI
tenant: Acme
