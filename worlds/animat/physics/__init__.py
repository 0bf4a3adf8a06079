"""The engines that move the bodies and report their contacts."""
