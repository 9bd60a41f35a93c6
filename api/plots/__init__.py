"""Figures. Importing a module of this package loads matplotlib."""
