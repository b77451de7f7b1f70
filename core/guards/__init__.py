"""Guards: setting them, suggesting them, and refusing the calls that they match."""
