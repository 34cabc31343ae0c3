"""The Python side of ludometer: it loads a user's function and calls it on request."""
