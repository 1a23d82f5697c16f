"""Trees of Universal Dependencies must give the links that spaCy's trees give."""

import pytest

from helpers import RolebookError
from helpers.memory.links import typedm_links
from helpers.memory.role_links import sddm_links
from helpers.text import Labeller, parse
from helpers.text.parser import parse_tokenised
from helpers.text.sentences import sentences
from rolebook.corpora.conll import read_sentence

# Each word has its relation and its head, by UD's guidelines.
TREES = """\
The/det/2 child/nsubj/3 ate/root/0 an/det/5 apple/obj/3
She/nsubj/2 gave/root/0 the/det/4 student/iobj/2 a/det/6 book/obj/2
She/nsubj/2 gave/root/0 it/obj/2 to/case/6 the/det/6 student/obl/2
He/nsubj/2 became/root/0 a/det/4 sergeant/xcomp/2
The/det/2 soup/nsubj/5 was/cop/5 not/advmod/5 hot/root/0
The/det/2 cat/nsubj/6 is/cop/6 in/case/6 the/det/6 kitchen/root/0
It/nsubj/8 is/cop/8 the/det/4 farmer/nmod:poss/8 's/case/4 old/amod/8 apple/compound/8 tree/root/0
In/case/3 the/det/3 kitchen/obl/5 she/nsubj/5 ate/root/0 with/case/8 a/det/8 fork/obl/5
It/nsubj/4 is/cop/4 a/det/4 table/root/0 of/case/6 oak/nmod/4
It/nsubj/2 jumped/root/0 out/case/6 of/case/6 the/det/6 box/obl/2
She/nsubj/2 works/root/0 in/case/5 the/det/5 kitchen/obl/2 and/cc/9 in/case/9 the/det/9 garden/conj/5
The/det/2 cake/nsubj:pass/5 has/aux/5 been/aux:pass/5 eaten/root/0 by/case/8 the/det/8 child/obl:agent/5
The/det/2 cake/nsubj:pass/4 was/aux:pass/4 eaten/root/0 by/case/7 the/det/7 child/obl/4
It/nsubj/4 is/cop/4 a/det/4 letter/root/0 written/acl/4 by/case/8 a/det/8 child/obl:agent/5
It/nsubj/5 is/cop/5 a/det/5 stolen/amod/5 car/root/0
She/nsubj/2 ate/root/0 apples/obj/2 ,/punct/5 pears/conj/3 and/cc/7 plums/conj/3
The/det/2 girl/nsubj/3 smiled/root/0 and/cc/5 left/conj/3
She/nsubj/2 peeled/root/0 and/cc/4 ate/conj/2 the/det/6 apple/obj/2
The/det/2 fish/nsubj:pass/4 was/aux:pass/4 caught/root/0 and/cc/6 eaten/conj/4
The/det/2 soup/nsubj/4 was/cop/4 hot/root/0 and/cc/6 thick/conj/4
The/det/2 boy/nsubj/4 was/cop/4 hungry/root/0 and/cc/6 ate/conj/4 the/det/8 cake/obj/6
It/nsubj/4 is/cop/4 the/det/4 girl/root/0 who/nsubj/6 sold/acl:relcl/4 the/det/8 horse/obj/6
I/nsubj/2 saw/root/0 the/det/4 cake/obj/2 the/det/6 child/nsubj/7 ate/acl:relcl/4
It/nsubj/4 is/cop/4 the/det/4 knife/root/0 with/case/6 which/obl/8 she/nsubj/8 cut/acl:relcl/4 it/obj/8
The/det/2 fork/nsubj/8 the/det/4 boy/nsubj/5 ate/acl:relcl/2 with/obl/5 was/cop/8 dirty/root/0
The/det/2 boy/nsubj/3 tried/root/0 to/mark/5 sell/xcomp/3 it/obj/5
The/det/2 farmer/nsubj/3 persuaded/root/0 the/det/5 boy/iobj/3 to/mark/7 sell/xcomp/3 it/obj/7
The/det/2 farmer/nsubj/3 wanted/root/0 the/det/5 boy/obj/3 to/mark/7 sell/xcomp/3 it/obj/7
The/det/2 boy/nsubj/3 lived/root/0 by/mark/5 selling/advcl/3 apples/obj/5
She/nsubj/2 keeps/root/0 animals/obj/2 such/case/6 as/fixed/4 goats/nmod/3
The/det/2 animals/nsubj/7 ,/punct/2 including/case/5 goats/nmod/2 ,/punct/2 died/root/0
It/nsubj/4 was/cop/4 as/advmod/4 sharp/root/0 as/case/7 a/det/7 razor/obl/4
A/det/2 trout/nsubj/5 is/cop/5 a/det/5 kind/root/0 of/case/7 fish/nmod/5
The/det/2 cook/nsubj/3 used/root/0 a/det/5 knife/obj/3 to/mark/7 cut/advcl/3 it/obj/7
The/det/2 boy/nsubj/3 picked/root/0 up/compound:prt/3 these/det/7 two/nummod/7 stones/obj/3
The/det/2 farmer/nsubj/3 left/root/0 last/amod/5 week/obl:tmod/3
There/expl/2 is/root/0 a/det/4 cake/nsubj/2
The/det/2 game/nsubj/3 ended/root/0 because/case/7 of/fixed/4 the/det/7 rain/obl/3"""

MULTIWORD = """\
# sent_id = 1
# text = Sue won't eat cake and Bill pie
1	Sue	Sue	PROPN	NNP	_	4	nsubj	_	_
2-3	won't	_	_	_	_	_	_	_	_
2	wo	will	AUX	MD	_	4	aux	_	_
3	n't	not	PART	RB	_	4	advmod	_	_
4	eat	eat	VERB	VB	_	0	root	_	_
5	cake	cake	NOUN	NN	_	4	obj	_	_
6	and	and	CCONJ	CC	_	7	cc	7.1:cc	_
7	Bill	Bill	PROPN	NNP	_	4	conj	7.1:nsubj	_
7.1	eat	eat	VERB	VB	_	_	_	4:conj	_
8	pie	pie	NOUN	NN	_	7	orphan	7.1:obj	_
"""


@pytest.mark.parametrize("penn_tags", [True, False])
@pytest.mark.parametrize("tree", TREES.splitlines(), ids=range(len(TREES.splitlines())))
def test_the_same_sentence_gives_the_same_links_by_either_route(tree, penn_tags):
    words = [word.split("/") for word in tree.split()]
    words.append([".", "punct", [relation for _, relation, _ in words].index("root") + 1])
    tokens = parse_tokenised([[text for text, _, _ in words]])
    lines = [
        f"{t['index'] + 1}\t{text}\t{t['lemma']}\t{t['pos']}\t{t['tag'] if penn_tags else '_'}\t"
        f"{t['morph'] or '_'}\t{head}\t{relation}\t_\t_"
        for (text, relation, head), t in zip(words, tokens.to_pylist(), strict=True)
    ]
    given = read_sentence("\n".join(lines))
    (parsed,) = sentences(tokens)
    assert sorted(typedm_links(given)) == sorted(typedm_links(parsed))
    ours, theirs = map(sddm_links, Labeller().label([given, parsed]))
    assert ours == theirs


def test_a_tree_in_spacys_own_labels_is_kept():
    text = "The farmer's apples, pears and plums were in a box that was sold to a child by him."
    (parsed,) = parse(text)
    lines = [
        f"{t.index + 1}\t{t.text}\t{t.lemma}\t{t.pos}\t{t.tag}\t_\t{0 if t.head is t else t.head.index + 1}\t{t.dep}\t_\t_"
        for t in parsed
    ]
    assert typedm_links(read_sentence("\n".join(lines))) == typedm_links(parsed)


def test_a_multiword_token_gives_its_words_and_an_empty_node_nothing():
    sentence = read_sentence(MULTIWORD)
    assert " ".join(token.text for token in sentence) == "Sue wo n't eat cake and Bill pie"
    assert typedm_links(sentence) == [("cake-n", "obj", "eat-v", "NN | wo VB")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0\troot", "5\troot", "tree"),
        ("4\tobj", "99\tobj", "tree"),
        ("4\tobj", "_\tobj", "lacks"),
        ("4\tobj", "x\tobj", "not CoNLL-U"),
        ("8\tpie", "1\tpie", "numbered"),
        ("\tNOUN\tNN\t_\t4\tobj\t_\t_", "", "lacks"),
    ],
)
def test_a_broken_sentence_says_why(old, new, message):
    with pytest.raises(RolebookError, match=message):
        read_sentence(MULTIWORD.replace(old, new))
