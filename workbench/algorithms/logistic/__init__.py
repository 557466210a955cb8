"""Logistic regression, binary and multinomial."""
