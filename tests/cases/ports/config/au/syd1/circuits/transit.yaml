provider: Example Carrier
type: Transit
id: EC-100/7
side: Z
port_kbps: 10000000
commit_kbps: 1000000
status: provisioning
tenant: Shop
