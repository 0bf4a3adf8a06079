"""Fitted learners as plain arrays, and back."""
