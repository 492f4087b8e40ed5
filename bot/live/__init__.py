"""The daemon: its schedule, its threads, and what it tells the operator."""
