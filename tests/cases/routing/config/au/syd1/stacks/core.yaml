name: Core stack
domain: core
description: Row 1
members: {sw1: 0, sw2: 1}
master: sw1
renamed_from: old-core
