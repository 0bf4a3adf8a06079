"""Result rows, their intervals, and tables of them."""
