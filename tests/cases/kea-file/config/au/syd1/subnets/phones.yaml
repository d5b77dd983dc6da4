prefix: 198.18.16.0/24
dhcp:
  pools: [{start: 10, stop: 20}, {start: 30, stop: 40}]
  subnet_id: 16
  client_classes: [phones, VENDOR_CLASS_ups]
  options: [{name: ztp-url, data: "http://boot.example.net/phones"}]
