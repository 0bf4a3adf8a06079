"""A classifier system after Goldberg (1989): rules that bid, pay each other and breed."""
