panel: PP-2A
rack: r1
voltage: 230
amperage: 32
