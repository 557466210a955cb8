"""Seeing what augmentation does, and whether it helps."""
