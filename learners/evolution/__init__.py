"""Learners that search for a small network's weights, from whole episodes' rewards."""
