name: "A:01"
height: 24
status: planned
tenant: ""
renamed_from: r1
