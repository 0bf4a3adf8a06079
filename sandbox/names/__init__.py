"""Worlds, settings and labels as users type them."""
