"""Breadth-first searches that make tables."""
