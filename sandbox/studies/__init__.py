"""Published experiments, rerun and judged."""
