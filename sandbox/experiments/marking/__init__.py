"""`rank`: a class's files, each scored in a process of its own, as a leaderboard."""
