role: roles::base
model_hint: optiplex-3070
provision: {platform: AlmaLinux9}
