providers: {netbox: {version: 5.7.0}}
tokens: env
annotate: false
existing: {platforms: [junos]}
