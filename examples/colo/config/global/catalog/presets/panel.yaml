role: patch-panel
model_hint: generic-lc-panel
position: 41
