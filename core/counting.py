"""Counts in words."""


def counted(count: int, noun: str, singular: str = "", plural: str = "") -> str:
    """A count with its noun and, optionally, its verb.

    >>> counted(1200, "edge", "was", "were")
    '1,200 edges were'
    """
    return (f"1 {noun} {singular}" if count == 1 else f"{count:,} {noun}s {plural}").rstrip()
