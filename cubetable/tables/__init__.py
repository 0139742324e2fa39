"""The kinds of table, the cache of open ones, and building and managing them."""
