"""Truth discovery: sparse matrices in, probabilities out, no I/O."""
