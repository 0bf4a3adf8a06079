"""Animat Sandbox."""
