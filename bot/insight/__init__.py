"""What is worked out when asked for: explanations, health, calls for help, concerns, forecasts and track records."""
