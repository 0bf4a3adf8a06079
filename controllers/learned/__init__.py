"""Models and online learners as controllers."""
