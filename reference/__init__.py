"""What scikit-learn says: the oracle, the data sets and the lessons."""
