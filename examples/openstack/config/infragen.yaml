dcs:
  eu/lab1:
    netbox: false
    targets:
      openstack:
        cloud: lab
        cluster: okd
        external_network: public
        # What the instances accept from outside the cluster.
        ingress:
          - {name: ssh, port: 22, from: 192.0.2.0/24}
          - {name: api, port: 6443, from: 192.0.2.0/24}
