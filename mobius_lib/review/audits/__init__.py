"""One module for each of the audit's seven categories."""
