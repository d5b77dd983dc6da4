subnet: lab
renamed_from: [first, second]
