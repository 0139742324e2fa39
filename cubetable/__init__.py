"""Provably shortest solutions for the 3x3, the 2x2 and the two-colour 2x2."""

__version__ = "0.1.0"
