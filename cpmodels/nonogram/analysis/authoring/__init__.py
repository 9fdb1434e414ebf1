"""The working parts of `grade`, `repair` and `make`. Nothing here is public."""
