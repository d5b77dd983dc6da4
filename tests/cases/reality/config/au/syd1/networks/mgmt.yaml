subnet: lab
