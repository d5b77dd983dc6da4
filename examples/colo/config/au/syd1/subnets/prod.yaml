prefix: 198.18.15.0/24
site: syd1
role: production
vlan: {id: 15, name: prod}
# The firewalls share this address.
router: 1
router_role: carp
