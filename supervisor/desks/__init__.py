"""Private headless desktops."""
