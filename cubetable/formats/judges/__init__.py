"""The input and output of the two contest problems, SDUT 2606 and ZOJ 2477."""
