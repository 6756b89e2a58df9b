"""PCA and k-means on a table of the user's own, as one page."""
