"""The worker that reads and drives apps over the accessibility bus."""
