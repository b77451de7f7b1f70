"""Where things go in the pictures that are drawn as SVG. Pure geometry."""
