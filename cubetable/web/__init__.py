"""`cubetable serve`: the HTTP API, and the page in `static/` that uses it."""
