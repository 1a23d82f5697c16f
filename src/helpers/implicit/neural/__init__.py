"""The neural linker: a pretrained encoder, and a head that scores pairs of phrases.

`model` takes a text through four steps, once each. It is cut into `windows`; the `head` scores each
two phrases of a window; the scores give each predicate its `candidates`; and `restoring` puts the
likely ones beside their predicates, where the labeller names their roles.
"""
