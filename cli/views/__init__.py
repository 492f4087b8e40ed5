"""How results look to a person, in commands and on the dashboard alike. `cli.shapes` has them as JSON."""
