"""Memory tied to the code: anchors, the symbol index, the repository map and token savings."""
