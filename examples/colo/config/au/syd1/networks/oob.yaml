subnet: oob
zone: oob.syd1.example.net
