"""What follows from the settings of a `Lens`, computed on demand and kept."""
