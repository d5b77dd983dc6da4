subnet: stor
