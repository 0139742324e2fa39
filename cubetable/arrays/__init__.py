"""Many cubes in memory: encode, decode, distances, sampling."""
