# The default provider, 4.3.0, has all of this.
tokens: env
annotate: false
