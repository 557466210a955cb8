"""Forms, generated from a method's settings."""
