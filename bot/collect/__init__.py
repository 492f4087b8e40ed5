"""A module a platform: API replies to posts."""
