"""The one loop, and what is measured in it."""
