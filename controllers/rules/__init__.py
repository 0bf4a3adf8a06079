"""Controllers that were designed, not learned."""
