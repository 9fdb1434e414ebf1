"""The questions that follow a verdict, from those who solve puzzles and those who make them."""
