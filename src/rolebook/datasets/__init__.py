"""A reader for each data set that people have annotated. Nothing here runs for a user's text."""
