"""Records as entries in a view: lookup, lists and history."""
