"""The supervisor, its tools, the bridge, desks and the command line."""
