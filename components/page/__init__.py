"""The page around the views: its shell, and the frames that fill it."""
