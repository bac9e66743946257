"""What crosses a process boundary. Imports neither the workers nor the supervisor."""
