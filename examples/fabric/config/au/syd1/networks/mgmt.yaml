subnet: mgmt
