prefix: 198.18.15.0/24
role: production
tenant: Acme
is_pool: false
custom_fields: {owner: noc}
vlan: {id: 15, group: campus}
