# The lock remembers it as a member, so the apply takes it out of the stack.
role: switch
model_hint: ex
