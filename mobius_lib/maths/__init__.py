"""LaTeX and plain text to sympy, and back. No text ever reaches an evaluator."""
