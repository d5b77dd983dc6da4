dcs:
  us/sjc1:
    netbox: false
    targets:
      intersight:
        # As published, this module does not load in OpenTofu. README.md says what to change.
        module: {source: terraform-cisco-modules/iks/intersight, version: 2.4.0}
        organization: default
        timezone: America/Los_Angeles
        ntp_servers: [ntp.example.net]
        ssh_user: iksadmin
        ssh_key: ssh-ed25519 AAAA-put-a-real-key-here ops@example.net
        # Policies that Intersight already has, by name.
        policies: {k8s_network: default, version: iks-1.21, infra: vcenter, instance_type: small}
        # A cluster for each of these networks.
        clusters:
          prod: {control_nodes: 3, worker_nodes: 5, worker_max: 20, load_balancers: 5}
          lab:
            control_nodes: 1
            worker_nodes: 2
            worker_max: 4
            load_balancers: 1
            use_existing: {ip_pool: lab-pool, sysconfig: lab-nodes}
