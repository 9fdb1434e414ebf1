"""The numba kernels. Importing this folder loads none of them."""
