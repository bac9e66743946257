"""The keeper, which reads, writes and lends the clipboard."""
