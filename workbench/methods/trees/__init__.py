"""How any tree is worded and drawn."""
