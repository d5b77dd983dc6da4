provider: Acme
type: Transit
id: C-17
