"""Sensors turn the state of an arena into channels."""
