test: substring(pkt4.mac, 0, 3) == 0x02005e
options:
  - {name: phone-setup, code: 43, type: binary, data: 0a0b}
