"""Who *I* and *you* are: the turns of a dialogue, with their speakers and their hearers."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from helpers.text.coreference.chains import Chains
from helpers.text.discourse import Discourse
from helpers.text.sentences import Token

_SPEECH = set(
    """say ask cry answer reply remark continue tell add exclaim whisper shout observe write
    explain declare insist murmur repeat argue warn note""".split()  # noqa: SIM905
)
_MARKS = {'"': '"', "“": '"', "”": '"', "'": "'", "‘": "'", "’": "'"}


@dataclass(eq=False)
class Turn:
    """What one party says at a stretch. A party is its chain's first mention, or any token."""

    speaker: Hashable
    hearer: Hashable
    is_quoted: bool = True


def turns(discourse: Discourse, chains: Chains) -> dict[Token, Turn]:
    """The turn that each token is part of, or that a verb such as *asked* reports.

    All the rest is the narrator's one turn, unless a transcript's labels say whose it is.
    """
    narration = Turn("narrator", "reader", is_quoted=False)
    turn_of = {token: narration for sentence in discourse.sentences for token in sentence}
    turn_of |= _labelled(discourse, chains)
    tokens, quotations = list(turn_of), list(_quotations(discourse))
    quoted = {token for first, last in quotations for token in tokens[first : last + 1]}

    def party(token: Token | None) -> Hashable:
        if token and token.text == "I":
            return turn_of[token].speaker if discourse.speaker(token) else narration.speaker
        return chains.of(mention)[0] if token and (mention := chains.at(token)) else None

    spoken: list[Turn] = []
    end, verb = -1, None
    for first, last in quotations:
        between = tokens[end + 1 : first]
        # The last quotation's "said Baynes" and nothing more: he goes on, unless he asked.
        is_aside = bool(verb and between and verb in between and verb.lemma != "ask")
        is_aside = is_aside and between[0].sentence == between[-1].sentence
        is_aside = is_aside and "\n\n" not in discourse.as_read(
            tokens[end].end, tokens[first].start
        )
        verb = _attribution(discourse, tokens[first], tokens[last], quoted)
        named = party(verb and _subject(discourse.sentences[verb.sentence], verb, quoted))
        if not (is_aside and named in (None, spoken[-1].speaker)):
            previous = spoken[-1] if spoken else Turn(None, None)
            speaker = named or (previous.hearer if not between else None) or object()
            hearer = previous.hearer if previous.speaker == speaker else previous.speaker
            spoken.append(Turn(speaker, hearer or object()))
        if called := party(_vocative(tokens[first : last + 1])):
            spoken[-1].hearer = called
        turn_of.update(dict.fromkeys(tokens[first : last + 1], spoken[-1]))
        if verb:
            turn_of[verb] = spoken[-1]
        end = last
    return turn_of


def _labelled(discourse: Discourse, chains: Chains) -> dict[Token, Turn]:
    """The turns of a transcript. Each speaker is taken to answer the one before."""
    named = {mention.string: chains.of(mention)[0] for mention in reversed(chains.mentions)}
    turn_of, turn = {}, Turn("reader", None)
    for token in (token for sentence in discourse.sentences for token in sentence):
        if name := discourse.speaker(token):
            speaker = named.get(name.lower(), name)
            turn = turn_of[token] = turn if speaker == turn.speaker else Turn(speaker, turn.speaker)
    return turn_of


def _quotations(discourse: Discourse) -> Iterator[tuple[int, int]]:
    """The places of each outermost quotation's marks. One left open ends with its paragraph."""
    tokens = [token for each in discourse.sentences for token in each]
    # What stands between each two tokens, and before the first and after the last.
    gaps = [" ", *(discourse.as_read(a.end, b.start) for a, b in pairwise(tokens)), " "]
    mark, first = "", 0
    for place, token in enumerate(tokens):
        if mark and gaps[place].count("\n") > 1:
            yield first, place - 1
            mark = ""
        before = (gaps[place] or tokens[place - 1].text)[-1].strip()
        opens = before in ("", "(", "—", "-") and not gaps[place + 1][:1].isspace()
        if not mark and opens and token.text in _MARKS:
            mark, first = _MARKS[token.text], place
        elif mark and not opens and _MARKS.get(token.text) == mark and token.tag != "POS":
            yield first, place
            mark = ""
    if mark:
        yield first, len(tokens) - 1


def _attribution(
    discourse: Discourse, first: Token, last: Token, quoted: set[Token]
) -> Token | None:
    """The verb of saying that goes with a quotation."""
    after = discourse.sentences[last.sentence][last.index :]
    if len(after) == 1 and last.sentence + 1 < len(discourse.sentences):
        # The parser often ends a sentence at the closing mark.
        following = discourse.sentences[last.sentence + 1]
        after = following if following[0].text.islower() else []
    before = reversed(discourse.sentences[first.sentence][: first.index])
    verbs = (t for t in (*after, *before) if t not in quoted and t.lemma.lower() in _SPEECH)
    return next(verbs, None)


def _subject(sentence: Sequence[Token], verb: Token, quoted: set[Token]) -> Token | None:
    """In *said Baynes*, the parser takes the subject for an object as often as not."""
    after = (t for t in sentence[verb.index + 1 :][:4] if t.pos in ("NOUN", "PROPN", "PRON"))
    subjects = (*verb.dependents("nsubj"), *(t for t in after if t.dep != "compound"))
    return next((token for token in subjects if token not in quoted), None)


def _vocative(tokens: Sequence[Token]) -> Token | None:
    """A name that is set off by a comma and ends its clause: *Your nerve, Walters?*"""
    opener = tokens[0]
    for token, following in pairwise(tokens):
        if token.pos != "PROPN":
            opener = token
        elif opener.text == "," and following.pos == "PUNCT" and token.dep != "conj":
            return token
    return None
