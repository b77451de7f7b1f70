"""Benchmarks of anchors and of the symbol index, on real code."""
