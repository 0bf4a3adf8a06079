"""A pole hinged to a cart on a track: one task, and two engines to move it."""
