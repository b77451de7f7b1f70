"""The vocabulary: records, events, ids, times and errors, and the resolver of what is current."""
