"""Whether a writer says an argument or leaves it out (Roth and Frank 2013, section 5)."""
