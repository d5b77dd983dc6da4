subnet: prod
