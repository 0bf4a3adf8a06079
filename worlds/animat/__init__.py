"""The two-wheeled, ray-sensing animat and its tasks."""
