"""Painting frames, panes and instruments."""
