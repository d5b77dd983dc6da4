extends: pdu
rack: r1
power: {Inlet: feed/a}
