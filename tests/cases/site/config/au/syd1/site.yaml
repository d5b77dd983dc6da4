name: Sydney 1
status: planned
facility: Hall 2
time_zone: Australia/Sydney
tenant: Landlord
