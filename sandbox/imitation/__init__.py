"""Learning from a teacher: sampling, training, DAgger and mirror images."""
