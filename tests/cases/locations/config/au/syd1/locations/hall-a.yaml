description: The first hall
