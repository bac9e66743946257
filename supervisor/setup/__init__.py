"""`cuctl setup`, `allow` and `doctor`: changing the owner's files with care, and checking the result."""
