"""Scans and photos, read by local Tesseract or by an OpenAI-compatible endpoint."""
