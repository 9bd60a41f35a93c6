"""What all results share, and how they print."""
