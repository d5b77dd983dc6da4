manufacturer: Juniper
model: EX3400-24T
slug: juniper-ex3400-24t
u_height: 1
is_full_depth: false
