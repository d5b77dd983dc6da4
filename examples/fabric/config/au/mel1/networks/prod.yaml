subnet: prod
subnet6: prod6
zone: mel1.example.net
