import nltk.corpus
import pytest

from helpers import RolebookError
from helpers.text import SIEVES, Chains, analyse, lexicons
from rolebook.datasets.ecb import read_ecb, same_story
from rolebook.datasets.gum import read_gum


def links(*texts, sieves=SIEVES):
    found = Chains([analyse(text) for text in texts], sieves).links
    return {(link.sieve, link.mention.head.text, link.antecedent.head.text) for link in found}


@pytest.mark.parametrize(
    ("sieve", "text", "mention", "antecedent"),
    [
        ("string match", "We saw the port. Ships left the port.", "port", "port"),
        ("relaxed string match", "We saw the port. The port, which is old, closed.", "port", "port"),
        ("precise constructs", "They flew to Lyon, a French city.", "city", "Lyon"),
        ("precise constructs", "Paris is a large city.", "city", "Paris"),
        ("precise constructs", "We met the farmer who sold it.", "who", "farmer"),
        ("precise constructs", "The United Nations met. Nobody obeyed the UN.", "UN", "Nations"),
        ("strict head match A", "We saw a red ferry. We boarded the ferry.", "ferry", "ferry"),
        ("strict head match C", "We saw a ferry. We boarded the damaged ferry.", "ferry", "ferry"),
        ("proper head match", "They met Marie Curie. They thanked Professor Curie.", "Curie", "Curie"),
        ("pronouns", "Marie Curie met the king. She smiled.", "She", "Curie"),
        ("pronouns", "Marie Curie met the king. He smiled.", "He", "king"),
        ("pronouns", "The farmers bought a tractor. They painted it.", "it", "tractor"),
    ],
)  # fmt: skip
def test_each_sieve_makes_its_own_kind_of_link(sieve, text, mention, antecedent):
    assert (sieve, mention, antecedent) in links(text)
    assert all(name != sieve for name, *_ in links(text, sieves=set(SIEVES) - {sieve}))


@pytest.mark.parametrize(
    "text",
    [
        "We saw a red ferry. We boarded the old ferry.",
        "We saw a ferry. We boarded a ferry.",
        "They visited South Korea. They avoided North Korea.",
        "We met Pierre Curie. We thanked Marie Curie.",
        "We met Mr. Curie. We thanked Mrs. Curie.",
        "We met Pierre Curie. We thanked Mrs. Curie.",
        "We left on May 7. We returned on May 16.",
        "We studied at Harvard University. We taught at Cornell University.",
        "We flew to Austin, Texas.",
        "Paris is not a village.",
    ],
)
def test_the_precise_sieves_keep_different_things_apart(text):
    assert not links(text, sieves=SIEVES[:-1])


def test_two_clauses_pick_out_two_men():
    assert links("We saw the man who left. We saw the man who stayed.") == {
        ("precise constructs", "who", "man")
    }


def test_a_name_crosses_from_one_text_to_the_other_and_a_pronoun_does_not():
    assert links("We met the queen in Spain.", "She left Spain.") == {
        ("string match", "Spain", "Spain")
    }


def test_chains_partition_the_mentions():
    text = "The queen, who was tired, left Spain. She thanked Spain. The queen slept."
    chains = Chains([analyse(text), analyse(text)])
    assert all(m in chains.of(m) for m in chains.mentions)
    assert sum(len(chain) - 1 for chain in chains) == len(chains.links) == len(chains.table())
    assert sorted(map(len, chains)) == [4, 8]


def test_an_unknown_sieve_is_named():
    with pytest.raises(RolebookError, match="pronouns"):
        Chains([], ["pronoun"])


def test_a_missing_lexicon_gets_its_cure(monkeypatch):
    names = nltk.corpus.LazyCorpusLoader("names", nltk.corpus.WordListCorpusReader, r".*\.txt")
    monkeypatch.setitem(vars(nltk.corpus), "names", names)
    monkeypatch.setattr(nltk.data, "path", [])
    load_afresh = lexicons.corpus.__wrapped__
    with pytest.raises(RolebookError, match=r"nltk.downloader wordnet.*PROXIED"):
        load_afresh("names")


def test_ecb_has_the_known_number_of_test_events(needs):
    needs("ecb-plus")
    texts = read_ecb(range(36, 46))
    assert sum(mention.is_event for text in texts for mention in text.gold) == 1780
    assert len({a.story for a, _ in same_story(texts)}) == 20


def test_gum_mentions_are_whole_words_and_repeat_their_chains(needs):
    needs("gum")
    for text in read_gum("dev"):
        spans = [text.discourse.text[m.start : m.end] for m in text.gold]
        assert all(span and span == span.strip() for span in spans)
        assert len({m.chain for m in text.gold}) < len(text.gold)


def test_a_student_can_use_nltks_wordnet_directly():
    assert nltk.corpus.wordnet.synsets("dog")[0].name() == "dog.n.01"
