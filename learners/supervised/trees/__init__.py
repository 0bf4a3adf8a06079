"""Decision trees: three ways to grow one, and one way to store, walk and print it."""
