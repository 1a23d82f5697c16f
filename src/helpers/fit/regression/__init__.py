"""Our methods, past the paper. Each weighs several features of an item into a score from 0 to 1.

scorer.py does the weighing for them all, and each method's features are in the file of its name.
"""
