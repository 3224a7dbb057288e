"""Our LaTeX grammar."""
