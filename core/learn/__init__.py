"""Learning from sessions: keeping what was said and done, word rules, and a model's reading."""
