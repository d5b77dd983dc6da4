members: {web2: 1}
master: web2
