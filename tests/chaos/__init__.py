"""Seeded faults while several agents work on one desk. `make chaos` is the long run."""
