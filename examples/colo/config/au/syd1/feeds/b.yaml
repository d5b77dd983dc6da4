panel: PP-2B
rack: r2
voltage: 230
amperage: 32
type: redundant
