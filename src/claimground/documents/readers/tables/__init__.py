"""Tables, written as rows that stand alone."""
