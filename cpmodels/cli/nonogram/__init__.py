"""One module for each `cpmodels nonogram` command."""
