"""The commands. All are imported for any of them, so each keeps slow imports inside its function."""
