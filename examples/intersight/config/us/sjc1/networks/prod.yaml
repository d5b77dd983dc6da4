subnet: iks-prod
dns: [192.0.2.53, 192.0.2.54]
search: prod.example.net
