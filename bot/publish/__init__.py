"""A module a destination, behind one outbox."""
