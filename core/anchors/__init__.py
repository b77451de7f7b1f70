"""What records cite in the code, and whether it is still so."""
