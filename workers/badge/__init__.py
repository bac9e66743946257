"""The badge that tells the owner who has the desktop."""
