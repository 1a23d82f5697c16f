"""What `rolebook train` runs, and what makes the data that it learns from."""
