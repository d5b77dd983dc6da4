tokens: env
providers:
  kea: {source: example/kea}
