name: Melbourne 1
time_zone: Australia/Melbourne
