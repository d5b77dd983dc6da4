dcs:
  eu/fsn1:
    netbox: false
    targets:
      hcloud:
        container: estate
        network_zone: eu-central
        admin: ops
        ssh_keys:
          - ssh-ed25519 AAAA-put-a-real-key-here ops@example.net
        # What each role accepts on its public interface.
        firewalls:
          master:
            - {description: SSH, port: 22, from: [192.0.2.0/24]}
            - {description: Kubernetes API, port: 6443, from: [192.0.2.0/24, 198.51.100.0/24]}
          worker:
            - {description: SSH, port: 22, from: [192.0.2.0/24]}
            - {description: HTTP, port: 80, from: [0.0.0.0/0, "::/0"]}
            - {description: HTTPS, port: 443, from: [0.0.0.0/0, "::/0"]}
            - {description: Node ports, port: 30000-32767, from: [198.51.100.0/24]}
