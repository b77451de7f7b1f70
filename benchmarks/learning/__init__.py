"""Whether memory learns through the hooks alone, on real conversations."""
