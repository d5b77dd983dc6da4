state: {backend: local}
kea: file
tokens: env
providers: {netbox: {version: 5.7.0}}
