"""The neural linker: a pretrained encoder, and two small heads that score pairs of phrases.

A text is cut into `windows`, which the parser's `grammar` describes too. In each, the `head` scores
TNE's broad links, and then the `gap_head` scores gaps. The `network` takes their scores to each
predicate's `candidates`, the `model` gives those a confidence, and `restoring` names their roles.
"""
