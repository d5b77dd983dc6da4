role: switch
model_hint: patch-24
rack: Comms closet
position: 41.5
face: rear
tenant: ""
serial: ""
renamed_from: sw
