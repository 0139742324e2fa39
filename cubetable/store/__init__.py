"""Finding, checking, mapping, publishing, packing and fetching tables."""
