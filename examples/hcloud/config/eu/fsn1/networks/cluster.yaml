subnet: nodes
search: fsn1.example.net
