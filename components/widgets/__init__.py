"""The parts that views are made of: markup, controls and the choice of seeds."""
