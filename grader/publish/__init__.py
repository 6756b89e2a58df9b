"""What staff give out: the stubs, the handout and the Gradescope autograder."""
