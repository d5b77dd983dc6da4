role: web
model_hint: nuc
location: Shared hall
