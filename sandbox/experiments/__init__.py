"""Record, evaluate and compare, and the names that users give resolved into things."""
