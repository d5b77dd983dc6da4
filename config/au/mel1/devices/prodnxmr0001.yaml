role: roles::base
model_hint: optiplex-7080
provision:
  profile: almalinux9-dell_7080
  platform: almalinux9
networks:
  mgmt: ""
pxe: true
bootstrap_mac: a4:bb:6d:00:01:01
