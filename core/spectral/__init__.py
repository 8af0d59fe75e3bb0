"""What a spectrum is: the operators, the eigenpairs, and what follows from them alone."""
