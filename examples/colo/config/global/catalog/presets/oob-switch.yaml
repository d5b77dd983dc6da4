role: switch
model_hint: juniper-ex3400-24t
position: 39
