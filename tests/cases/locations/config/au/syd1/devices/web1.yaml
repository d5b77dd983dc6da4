role: web
model_hint: nuc
rack: r1
