"""The searches. `plan` picks the engines for a request, and `deepening` runs them."""
