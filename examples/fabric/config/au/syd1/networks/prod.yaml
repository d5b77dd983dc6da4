subnet: prod
subnet6: prod6
zone: syd1.example.net
