"""Table walks and searches."""
