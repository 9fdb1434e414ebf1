"""Reading a puzzle from a photo, a screenshot or a PDF. The entry point is `scans.scan`."""
