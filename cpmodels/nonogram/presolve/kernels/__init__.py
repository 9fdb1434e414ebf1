"""The inner loops, compiled by numba. Importing one of these modules takes half a second."""
