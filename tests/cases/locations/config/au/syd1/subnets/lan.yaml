prefix: 198.18.15.0/24
site: syd1
location: hall-a
