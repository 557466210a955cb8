"""The vocabulary that every layer shares: messages, errors, settings, steps and results."""
