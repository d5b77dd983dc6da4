name: NTP servers
description: For every switch
weight: 2000
roles: switch
platforms: [junos]
tags: [managed]
data: {ntp: [198.18.0.123]}
renamed_from: time
