"""Experiment 1 of Roth and Frank (2013): their linker, and SemEval's measure of it."""
