role: switch
model_hint: ex
interfaces:
  xe-1/0/0: {lag: sw1/ae0}
