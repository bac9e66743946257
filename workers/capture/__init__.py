"""Screenshots, and watching the screen."""
