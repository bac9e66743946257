"""One process per outside system. No worker imports another, or the supervisor."""
