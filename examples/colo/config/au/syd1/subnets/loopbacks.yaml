prefix: 198.18.255.0/24
site: syd1
role: management
is_pool: true
