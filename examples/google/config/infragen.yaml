dcs:
  eu/europe-west3:
    netbox: false
    targets:
      google:
        project: example-project
        vpc: cluster
        zone: europe-west3-b
        # Subnets that are secondary ranges of another, not subnetworks of their own.
        secondary_ranges:
          nodes: [pods]
        ingress:
          - {name: api, role: control-plane, ports: [6443], from: [192.0.2.0/24]}
          - {name: node-ports, role: worker, ports: [30000-32767], from: [198.51.100.0/24]}
