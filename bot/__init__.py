"""The pipeline: posts in, claims, scores and digests out."""
