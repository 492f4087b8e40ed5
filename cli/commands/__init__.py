"""The commands. Each parses its options, calls `bot` or `store`, and shows the result.

Every start imports all of these modules, so a command imports what it calls and shows in its own body.
"""
