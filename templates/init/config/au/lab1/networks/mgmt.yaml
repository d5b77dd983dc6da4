# What devices join, and the constants that they are provisioned with.
subnet: lan
dns: [192.0.2.253]
search: example.net
