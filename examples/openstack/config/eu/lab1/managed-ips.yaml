- address: 198.18.48.5
  description: Kubernetes API
  dns_name: api.okd.example.net
  role: vip
- address: 198.18.48.7
  description: Ingress
  dns_name: apps.okd.example.net
  role: vip
