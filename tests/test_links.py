import pytest

from helpers.memory.links import typedm_links
from helpers.text import parse
from helpers.text.tidying import mended


def links(text):
    return [link for sentence in parse(text) for link in typedm_links(sentence)]


# Each case lists every triple of its sentence, but for the verb links, which have their own test.
RULES = {
    "The child ate the cake.": "child-n sbj_tr eat-v, cake-n obj eat-v",
    "The child slept.": "child-n sbj_intr sleep-v",
    "The child ate it.": "child-n sbj_tr eat-v",
    "Mary visited London.": "",
    "She gave the student a book.": "student-n iobj give-v, book-n obj give-v",
    "She gave it to the student.": "student-n to give-v",
    "He became a sergeant.": "sergeant-n prd become-v",
    "The soup was hot.": "hot-j prd soup-n",
    "It is the farmer's old apple tree.": "farmer-n poss tree-n, old-j nmod tree-n, apple-n nmod tree-n",
    # prepositions
    "In the kitchen she ate with a fork.": "fork-n with eat-v, kitchen-n in eat-v",
    "It is a table of oak.": "oak-n of table-n",
    "It jumped out of the box.": "box-n out_of jump-v",
    # passives
    "The cake was eaten.": "cake-n obj eat-v",
    "The cake was eaten by the child.": "cake-n obj eat-v, child-n sbj_tr eat-v",
    "It is a letter written by a child.": "letter-n obj write-v, child-n sbj_tr write-v",
    "It is a stolen car.": "car-n obj steal-v",
    "The child has eaten.": "child-n sbj_intr eat-v",
    # conjuncts
    "She ate apples and pears.": "apple-n obj eat-v, pear-n obj eat-v, apple-n coord pear-n, pear-n coord apple-n",
    "The girl smiled and left.": "girl-n sbj_intr smile-v, girl-n sbj_intr leave-v, smile-v coord leave-v, leave-v coord smile-v",
    "She peeled and ate the apple.": "apple-n obj peel-v, apple-n obj eat-v, peel-v coord eat-v, eat-v coord peel-v",
    "The fish was caught and eaten.": "fish-n obj catch-v, fish-n obj eat-v, catch-v coord eat-v, eat-v coord catch-v",
    # relative clauses
    "It is the girl who sold the horse.": "girl-n sbj_tr sell-v, horse-n obj sell-v",
    "It is the cake that the child ate.": "cake-n obj eat-v, child-n sbj_tr eat-v",
    "I saw the cake the child ate.": "cake-n obj see-v, cake-n obj eat-v, child-n sbj_tr eat-v",
    "It is the house where the child slept.": "child-n sbj_intr sleep-v",
    "It is the knife with which she cut it.": "knife-n with cut-v",
    "The fork the boy ate with was dirty.": "fork-n with eat-v, boy-n sbj_intr eat-v, dirty-j prd fork-n",
    # control
    "The boy tried to sell it.": "boy-n sbj_intr try-v, boy-n sbj_tr sell-v",
    "The farmer persuaded the boy to sell it.": "farmer-n sbj_tr persuade-v, boy-n obj persuade-v, boy-n sbj_tr sell-v",
    # lexical patterns
    "She keeps animals such as goats.": "animal-n obj keep-v, goat-n such_as animal-n",
    "The animals, including goats, died.": "animal-n sbj_intr die-v, goat-n such_as animal-n",
    "It was as sharp as a razor.": "razor-n as_adj_as sharp-j",
    "A trout is a kind of fish.": "trout-n kind_of fish-n, kind-n prd trout-n",
    "The cook used a knife to cut it.": "cook-n sbj_tr use-v, knife-n obj use-v, knife-n use_to cut-v, cook-n sbj_tr cut-v",
}


@pytest.mark.parametrize("sentence", RULES)
def test_rule(sentence):
    found = [" ".join(link[:3]) for link in links(sentence) if not link.link.endswith("-v")]
    assert sorted(found) == sorted(filter(None, RULES[sentence].split(", ")))


@pytest.mark.parametrize(
    "sentence", ["The child ate the cake.", "The cake was eaten by the child."]
)
def test_the_verb_links_its_subject_to_its_object(sentence):
    assert [x[:3] for x in links(sentence) if x.link.endswith("-v")] == [
        ("child-n", "eat-v", "cake-n")
    ]


def forms(*sentences):
    return {
        x.realisation for s in sentences for x in links(s) if x[:3] == ("cake-n", "obj", "eat-v")
    }


@pytest.mark.parametrize(
    "other",
    [
        "She ate a cake.",
        "She ate the cakes.",
        "She ate the big cake.",
        "She ate her cake.",
        "She eats the cake.",
        "She will eat the cake.",
        "The cake was eaten.",
    ],
)
def test_another_surface_form_is_another_realisation(other):
    assert len(forms("She ate the cake.", other)) == 2


def test_the_rest_of_the_sentence_is_no_part_of_a_realisation():
    assert len(forms("She ate the big cake.", "Later the dog ate the small cake in the yard.")) == 1


@pytest.mark.parametrize(
    ("text", "lemma", "pos", "right"),
    [
        ("hoped", "hop", "VERB", "hope"),
        ("hopped", "hop", "VERB", "hop"),
        ("Riding", "rid", "VERB", "ride"),
        ("fling", "fle", "VERB", "fling"),
        ("fled", "flee", "VERB", "flee"),
        ("fixed", "fix", "VERB", "fix"),
        ("opened", "open", "VERB", "open"),
        ("taxes", "taxis", "NOUN", "tax"),
        ("soles", "sol", "NOUN", "sole"),
        ("leaves", "leave", "VERB", "leave"),
    ],
)
def test_lemmas_are_mended(text, lemma, pos, right):
    assert mended(text, lemma, pos) == right


def test_mended_lemmas_reach_the_links():
    assert [link[:3] for link in links("They hated the taxes.")] == [("tax-n", "obj", "hate-v")]
