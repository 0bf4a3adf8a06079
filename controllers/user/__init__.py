"""Users' own Python: read, run apart from other robots, timed, and blamed by line."""
