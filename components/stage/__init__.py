"""Talks: tours, their captions, and the editor."""
