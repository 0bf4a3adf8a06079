"""The learners that learn from examples."""
