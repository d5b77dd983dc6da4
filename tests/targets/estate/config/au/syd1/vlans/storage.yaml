id: 30
