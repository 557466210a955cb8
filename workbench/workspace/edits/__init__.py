"""Changes to the open table. Each is a small, serialisable value that makes a new table from an old one."""
