"""Many cubes on many cores: the scheduler, the thread pool, and Dask."""
