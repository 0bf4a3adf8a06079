"""What exists and what happens: bodies, senses and the rules of each task."""
