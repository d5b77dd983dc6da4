# Each model's maker in NetBox. A model that is not listed is made by Generic.
manufacturers:
  optiplex-3070: Dell
