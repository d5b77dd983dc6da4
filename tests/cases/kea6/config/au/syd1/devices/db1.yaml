role: base
model_hint: m1
duid: 00-02-00-00-AB-11-01-02-03-04
bootstrap_mac: a4:bb:6d:00:00:15
primary_network: mgmt
primary_network6: six
networks:
  mgmt: 198.18.15.15
  six: 2001:db8:15::15
  oob6: {address: "2001:db8:15::115", interface: idrac, mac: "a4:bb:6d:00:01:15"}
