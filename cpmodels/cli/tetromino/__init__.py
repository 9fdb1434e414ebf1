"""The tetromino commands, one to a module."""
