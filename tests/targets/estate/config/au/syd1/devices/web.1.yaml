role: web
model_hint: r640
description: The first
asset_tag: A-1
tags: [edge]
renamed_from: [www]
provision: {profile: base, platform: almalinux9}
networks:
  mgmt: 198.18.15.14
  v6: 2001:db8:15::14
power: {PSU1: {cable: {to: feed/a, label: P-1, length: 2m}, allocated_draw: 300}}
services: {ssh: tcp/22}
primary_address: 198.18.15.14
