"""Trains the reader on the growers' questions. docs/training.md has the steps."""
