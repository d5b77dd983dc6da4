subnet: 1_lab.a
