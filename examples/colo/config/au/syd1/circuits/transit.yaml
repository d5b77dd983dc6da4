provider: Example Carrier
type: Transit
id: EC-100482
port_kbps: 10000000
