"""Numerics on arrays: no pandas, no pictures, no text for users."""
