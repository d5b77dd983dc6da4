height: 24
