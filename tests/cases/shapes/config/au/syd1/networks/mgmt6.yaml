subnet: lab6
gateway: fe80::1
