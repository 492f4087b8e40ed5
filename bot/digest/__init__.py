"""What to tell, how to word it and when to correct it."""
