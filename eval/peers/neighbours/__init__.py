"""Tests with the programs and libraries that others use to reach smartfarm."""
