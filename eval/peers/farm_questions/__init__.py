"""Asks smartfarm about one farm, and checks its figures. See eval/farm/README.md."""
