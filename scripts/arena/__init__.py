"""Games between UCI engines, with python-chess as the arbiter."""
