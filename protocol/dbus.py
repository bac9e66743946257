"""Well-known names on D-Bus. An object is its bus name and its path."""

DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
PROPERTIES = "org.freedesktop.DBus.Properties"

ROOT = "/org/a11y/atspi/accessible/root"  # of every app on the accessibility bus
LAUNCHER = ("org.a11y.Bus", "/org/a11y/bus")  # on the session bus
REGISTRY = "org.a11y.atspi.Registry"
