extends: pdu
rack: r2
power: {Inlet: feed/b}
