subnet: lan6
search: oob.example.net
