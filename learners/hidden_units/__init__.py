"""Ways to train hidden units, as compared in chapter 4 of Anderson's 1986 thesis."""
