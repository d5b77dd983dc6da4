providers:
  kea: {source: example/kea}
vault: {path: "a/${b}", netbox_field: "say \"%{x}\""}
consul: {path: "state/${x}/"}
endpoints: {consul: "https://consul.example.net:8501"}
