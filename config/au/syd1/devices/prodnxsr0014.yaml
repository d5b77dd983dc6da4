site: syd1
role: roles::base
model_hint: optiplex-3070
provision:
  profile: almalinux9-dell_3070
  platform: almalinux9
networks:
  mgmt: 198.18.15.14/24
pxe: true
bootstrap_mac: a4:bb:6d:00:00:14
