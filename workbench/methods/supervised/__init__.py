"""The runner that every supervised model shares."""
