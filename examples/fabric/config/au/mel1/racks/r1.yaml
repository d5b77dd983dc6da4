height: 42
