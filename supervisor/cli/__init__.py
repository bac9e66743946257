"""The `cuctl` command."""
