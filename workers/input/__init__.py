"""The virtual keyboard and pointer."""
