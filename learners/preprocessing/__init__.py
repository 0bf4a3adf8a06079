"""Scaling and recoding inputs."""
