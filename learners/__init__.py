"""Learning algorithms: arrays in, arrays out. Nothing here knows a world."""
