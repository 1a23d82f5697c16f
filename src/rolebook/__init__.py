"""The machinery around `helpers`: the command, publishing, data sets, training and scoring."""
