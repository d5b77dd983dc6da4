roles: [web]
data: {ntp: [192.0.2.2]}
