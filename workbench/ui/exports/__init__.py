"""Pictures, tables, animations, scripts and reports as files. They are painted without widgets, on any thread."""
