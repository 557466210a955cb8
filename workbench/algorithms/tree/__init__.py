"""One grower for every tree."""
