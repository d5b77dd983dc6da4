site: syd1
role: roles::base
model_hint: optiplex-3070
provision:
  profile: almalinux9-dell_3070
  platform: almalinux9
networks:
  mgmt: ""   # the next available address
pxe: true
bootstrap_mac: a4:bb:6d:00:00:15
