"""The Wayland bindings that workers share."""
