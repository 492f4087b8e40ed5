"""What a person decides: on items that wait, and on claims."""
