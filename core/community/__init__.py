"""Communities, after Bindel's talk "Communities, Spectral Clustering, and Random Walks" (2012)."""
