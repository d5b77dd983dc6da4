tokens: env
providers:
  netbox: {version: 5.7.0}
  kea: {source: example/kea}
endpoints: {netbox: "https://netbox.example.net/", kea: "https://kea.example.net"}
dcs:
  au/syd1: {cluster_ref: kea-syd}
