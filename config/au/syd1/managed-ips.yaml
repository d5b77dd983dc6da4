- address: 198.18.19.16
  description: Recursive DNS
  dns_name: dns.main.example.net
  role: vip
- address: 198.18.19.19
  description: Boot service
  dns_name: boot.main.example.net
