extends: oob-switch
rack: r2
serial: NW021820012
interfaces:
  ge-1/0/0: {type: 1000base-t}
  ge-1/0/23: {type: 1000base-t, lag: oob1/ae0}
