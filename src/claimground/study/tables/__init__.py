"""The report's tables: a file to a theme, and a function to a table."""
