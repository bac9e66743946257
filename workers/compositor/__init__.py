"""The compositor's IPC: niri, and sway for desks."""
