"""The index of the code's symbols, and the repository map drawn from it."""
