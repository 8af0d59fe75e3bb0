"""Counts in words."""

import re


def counted(count: int, noun: str, singular: str = "", plural: str = "") -> str:
    """A count with its noun and, optionally, its verb.

    >>> counted(1200, "edge", "was", "were")
    '1,200 edges were'
    """
    return (
        f"1 {noun} {singular}" if count == 1 else f"{count:,} {_plural(noun)} {plural}"
    ).rstrip()


def _plural(noun: str) -> str:
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(?<=ss)$", "e", noun)) + "s"
