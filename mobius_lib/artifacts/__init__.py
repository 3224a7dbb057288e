"""The typed records through which stages meet. Nothing here imports a stage or a numerical library."""
