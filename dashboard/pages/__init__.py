"""One module for each part of the dashboard: its pages, and the same data under /api/."""
