"""Linking and induction over files and whole collections."""
