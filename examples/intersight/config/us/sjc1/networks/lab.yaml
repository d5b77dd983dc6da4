subnet: iks-lab
