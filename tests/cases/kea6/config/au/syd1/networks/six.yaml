subnet: lan6
search: [lab.example.net, example.net]
