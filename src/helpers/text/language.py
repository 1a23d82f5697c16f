"""Whether a text is English, which is all that the models can read."""

import re

from helpers.errors import RolebookError

_SAMPLE = 4000  # characters, from the middle: a book's licence is English in any language
# Words of no other common language. A recipe may have little else that is English.
_ENGLISH = re.compile(
    r"\b(?:the|and|with|that|this|from|you|they|she|were|have|add|cook|mix|serve|cups?|tb?sp)\b"
)
_WORDS_TO_EACH = 15  # English prose has one of those in about eight words
_BETWEEN_PHRASES = re.compile(r"[\d\n!-&(-,./:-@\[-`{-~。，、]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]{4}")  # Thai, Lao, Japanese and Chinese
_FEWEST_WORDS = 4  # of a phrase that is no mere item of a list
_LEAST_COMMON = 0.15  # the share of words that are neither names nor as short as *von* and *de*
_LEAST_EVIDENCE = 55  # a log likelihood ratio, which about two short sentences reach


def check_english(text: str, name: str) -> None:
    """Refuse running text in another language. Names, lists and a few words never are."""
    text = text.strip()
    sample = text[max(len(text) - _SAMPLE, 0) // 2 :][:_SAMPLE]
    if len(_ENGLISH.findall(sample.lower())) * _WORDS_TO_EACH >= len(sample.split()):
        return
    if sample.isupper() and text.endswith((".", "!", "?")):
        sample = sample.lower()
    phrases = _BETWEEN_PHRASES.split(sample)
    running = [p for p in phrases if len(p.split()) >= _FEWEST_WORDS or _UNSPACED.search(p)]
    words = " ".join(running).split()
    common = [word for word in words if not word[0].isupper() and len(word.encode()) > 3]
    is_a_list = 2 * len("".join(running)) < len("".join(phrases))
    if is_a_list or len(common) <= _LEAST_COMMON * len(words):
        return
    from py3langid import rank  # its model takes half a second to load

    scores = dict(rank(sample))
    language = max(scores, key=scores.__getitem__)
    if scores[language] - scores["en"] >= _LEAST_EVIDENCE:
        raise RolebookError(f"{name} is not English: its language seems to be {language!r}.")
