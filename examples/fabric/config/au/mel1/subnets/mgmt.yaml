prefix: 198.18.20.0/24
site: mel1
router: 1
