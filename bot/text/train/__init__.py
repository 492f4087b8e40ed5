"""Makes the shipped weights from public data. Nothing here runs in the product."""
