"""XCS (Wilson 1995): a classifier system whose rules breed by accuracy, not by strength."""
