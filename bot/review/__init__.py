"""What a person decides: on items that wait, on claims, and on what to erase."""
