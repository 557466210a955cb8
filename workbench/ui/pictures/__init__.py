"""Widgets that show what the engine has drawn. Importing them loads NumPy and pyqtgraph."""
