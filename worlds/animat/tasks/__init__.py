"""Tasks set the starts, and turn the state of an arena into events and endings."""
