extends: server
role: web
model_hint: dell-poweredge-r640
