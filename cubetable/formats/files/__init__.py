"""Files of cubes in, and files of results out."""
