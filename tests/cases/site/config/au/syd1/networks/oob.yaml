subnet: oob
