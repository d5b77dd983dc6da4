name: Sydney 1
facility: Hall 2, cage 14
time_zone: Australia/Sydney
tenant: Acme
