"""Embedders and LLM clients. All are optional."""
