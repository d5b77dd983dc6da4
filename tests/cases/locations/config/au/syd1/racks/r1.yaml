location: a.1
