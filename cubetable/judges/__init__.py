"""The two contest problems, SDUT 2606 and ZOJ 2477: their input, their output and their answers."""
