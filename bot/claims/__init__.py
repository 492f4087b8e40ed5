"""The window and its clusters."""
