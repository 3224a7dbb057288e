"""Mobius compiles a physics paper into its equations, its numbers and a checked simulator."""
