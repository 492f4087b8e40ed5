"""The situation report: what goes in it, and its HTML and Markdown forms."""
