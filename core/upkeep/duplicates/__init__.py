"""Records that repeat or contradict each other: finding, flagging and settling them."""
