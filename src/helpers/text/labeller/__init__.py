"""The semantic role labeller. The public way in is `helpers.text`."""
