"""Hook entry points: one module per event."""
