sites: [syd1, mel1]
roles: [switch]
tags: [managed]
data: {syslog: "${host}"}
