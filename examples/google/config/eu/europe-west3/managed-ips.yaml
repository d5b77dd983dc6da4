- address: 198.18.33.10
  description: Kubernetes API
  dns_name: api.cluster.example.net
  role: vip
