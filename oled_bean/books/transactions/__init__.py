"""Listing and changing transactions."""
