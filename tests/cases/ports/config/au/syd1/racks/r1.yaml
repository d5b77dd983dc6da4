starting_unit: 10
descending: true
