"""Finding and flagging records that repeat or contradict each other."""
