subnet: lan
dns: [192.0.2.54]
search: main.example.net
