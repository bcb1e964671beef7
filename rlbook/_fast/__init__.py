"""Machinery that makes the library quick. Nothing here is needed to understand a method."""
