prefix: 198.18.10.0/24
site: syd1
router: 1
