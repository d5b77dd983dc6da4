# Every key is optional; docs/configuration.md has the defaults.
providers:
  kea:
    source: registry.example.net/infra/kea
manufacturers:
  optiplex-3060: Dell
  optiplex-3070: Dell
  optiplex-7080: Dell
