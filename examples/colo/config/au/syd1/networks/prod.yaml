subnet: prod
zone: syd1.example.net
