"""What else the stream holds: calls for help, public concerns, forecasts and track records."""
