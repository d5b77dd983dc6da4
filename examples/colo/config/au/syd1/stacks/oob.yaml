members: {oob1: 0, oob2: 1}
master: oob1
