prefix: 2001:db8:15::/64
router: 1
dns: ["2001:db8:19::17", "2001:db8:19::16"]
domain: example.net
dhcp:
  start: 2001:db8:15::1:0
  stop: 2001:db8:15::1:ffff
  interface: eth0
  lease_time: 600
  boot_url: http://[2001:db8:19::19]/ipxe.efi?menu=a,b&say="\"
  reservations: true
