"""Section 4: link the roles that one text leaves out to their antecedents, in three steps.

Step 1 finds the open roles (`open_roles`). Step 2 says which are resolvable, and step 3 picks an
antecedent among the `candidates`, partly by the role's `preferences`. `paper` takes those two steps
as the paper does, and `model` as our linear linker does, with its `features`.
"""
