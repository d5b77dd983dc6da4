role: server
tenant: Acme
context: {ntp: [198.18.0.1], log: {level: info, keep: 7}}
