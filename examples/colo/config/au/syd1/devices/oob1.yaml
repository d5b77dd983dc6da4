extends: oob-switch
rack: r1
serial: NW021820011
interfaces:
  ae0: {type: lag, description: Uplink}
  ge-0/0/23: {type: 1000base-t, lag: ae0}
