"""One module for each `cpmodels tetromino` command."""
