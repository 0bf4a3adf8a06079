"""What is being watched, and its history. Nothing here needs pygame."""
