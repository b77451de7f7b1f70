"""What a model is shown: the digest, what changed since, and single memories."""
