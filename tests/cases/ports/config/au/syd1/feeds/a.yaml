name: Feed A
panel: DB 1
rack: r1
voltage: 230
amperage: 16
max_utilization: 90
phase: three-phase
supply: ac
type: redundant
status: planned
description: From the UPS
renamed_from: left
