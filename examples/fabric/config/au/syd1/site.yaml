name: Sydney 1
time_zone: Australia/Sydney
