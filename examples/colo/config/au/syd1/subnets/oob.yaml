prefix: 198.18.16.0/24
site: syd1
role: management
