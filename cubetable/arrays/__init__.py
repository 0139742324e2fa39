"""Many cubes in memory: encode, decode, convert, distances, best moves, data sets, scores."""
