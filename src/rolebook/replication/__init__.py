"""The papers' baselines and scorers, which the experiments compare our methods with."""
