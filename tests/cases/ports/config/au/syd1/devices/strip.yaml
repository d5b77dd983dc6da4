role: pdu
model_hint: strip
power:
  in: {cable: feed/b, type: ita-i, label: Mains, description: Under the floor, maximum_draw: 2400}
outlets:
  "[1-2]": {power_port: in, feed_leg: B}
