interfaces:
- {name: "eth0.1"}
- {name: "eth0:1"}
- {name: eth0_1}
- {name: "Réseau 2"}
