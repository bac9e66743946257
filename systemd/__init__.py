"""The user units, as a package so that they install with the rest."""
