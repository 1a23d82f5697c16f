"""Experiment 2 of Roth and Frank (2013): is a text better with an argument overt or left out?"""
