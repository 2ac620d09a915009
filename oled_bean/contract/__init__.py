"""The typed rows of the wire format."""

CONTRACT_VERSION = 1
