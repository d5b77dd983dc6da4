role: pdu
model_hint: apc-ap7922b
position: 1
face: rear
