"""Films and figures, which need no display."""
