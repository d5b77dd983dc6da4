name: Sydney 1
