subnet: nodes
