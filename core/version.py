"""The release. A checkout that runs without being installed has no metadata to ask."""

VERSION = "0.1.0"
