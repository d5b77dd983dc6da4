subnet: au/syd1/lab
