"""Commands and screens: parse, call, show."""
