subnet: prod6
zone: syd1.example.net
