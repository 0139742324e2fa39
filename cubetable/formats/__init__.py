"""Text and files in, answers out."""
