"""A module a file format: rows to posts."""
