role: pdu
model_hint: acme-pdu-2
renamed_from: pdu-old
power: {Inlet: feed/a}
