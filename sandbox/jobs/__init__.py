"""Workers and result folders."""
