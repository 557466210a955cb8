"""Variants of training rows, pictures, texts and sounds."""
