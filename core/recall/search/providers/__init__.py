"""Outside indexes that add to search. Each is the module that `recall_provider` names."""
