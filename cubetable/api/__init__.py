"""Where formats, solvers, builders and the store meet. The public names are those of `cubetable` itself."""
