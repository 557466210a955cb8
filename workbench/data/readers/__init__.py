"""File readers. Each format gives named Arrow columns; `frame` turns them into a typed DataFrame."""
