"""What collecting, publishing and archives share of each platform: its calls, its bill and its form of a post."""
