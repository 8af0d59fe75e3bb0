"""The methods behind `solving.Solver`. They work on symmetric forms, largest eigenvalue first."""
