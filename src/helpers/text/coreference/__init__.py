"""Coreference by sieves, from the most precise to the least (Lee and others 2013)."""
