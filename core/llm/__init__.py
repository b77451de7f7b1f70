"""Embedders and chat models. All are optional."""
