"""Learners that improve while they act, from reinforcement alone."""
