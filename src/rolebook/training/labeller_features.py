"""The linear labeller's features. Each joins some attributes of `helpers.text.labeller.features`.

A labeller stores the lists that it was trained with, so a change here does not reach it.
"""

# "p." is an attribute of the predicate, and "a." one of the candidate argument.
_PREDICATE = """
    p.lemma p.word p.tag p.dep p.tag+p.dep p.lemma+p.tag p.lemma+p.dep p.lemma+p.frame
    p.frame+p.tag p.dep+p.governor p.lemma+p.governor p.before+p.tag p.after+p.tag p.lemma+p.before
    p.lemma+p.after p.tag_before+p.tag+p.tag_after p.lemma+p.preposition p.preposition+p.pos
    p.ending+p.pos p.class+p.pos p.fine_class+p.pos p.known+p.tag p.known+p.dep p.known+p.ending
    p.lemma+p.modifier p.lemma+p.determiner p.determiner+p.tag p.known+p.frame p.lemma+p.tag_after
""".split()  # noqa: SIM905
_SENSE = """
    roleset roleset+p.pos roleset+p.tag roleset+p.word roleset+p.dep roleset+p.frame
    roleset+p.voice roleset+p.particle roleset+p.preposition roleset+p.object
    roleset+p.object_class roleset+p.after roleset+p.object_fine_class roleset+p.subject
    roleset+p.subject_class roleset+p.before roleset+p.governor roleset+p.complement
    roleset+p.modifier roleset+p.tag_after roleset+p.determiner match+p.pos match+number+p.pos
    match+p.has_particle functions+p.frame functions+p.complement light+p.object_event
    light+p.object light+p.lemma+p.object_event match+p.frame
""".split()  # noqa: SIM905
_ARGUMENT = """
    p.lemma p.tag p.dep p.voice p.frame p.class p.particle p.complement p.light roleset f0 f1 f2 f3
    f4 t0 t1 t2 t3 functions a.lemma a.tag a.dep a.marker a.content a.content_tag a.class
    a.fine_class a.ending a.first a.first_tag a.last a.size a.before a.after a.determiner
    a.modifier a.event a.frame a.left_sibling a.right_sibling a.repeated path outline tags side
    distance ups downs blocked verbs_between commas_between top.lemma top.voice top.frame
    parent.lemma parent.class path+p.voice+side outline+p.voice+blocked path+p.frame+p.voice
    path+a.marker path+a.content slot slot+roleset slot+p.lemma slot+functions slot+f0+f1 slot+f2
    slot+f3 slot+f4 slot+t0+t1 slot+t2 slot+t3 slot+p.frame slot+p.class slot+a.class
    slot+a.fine_class slot+a.content_tag slot+a.content slot+roleset+p.complement
    slot+roleset+a.class slot+functions+p.complement slot+f0+f1+a.class slot+f2+a.class
    slot+a.ending slot+a.determiner slot+a.modifier roleset+a.marker roleset+a.content
    roleset+a.class roleset+outline+p.voice roleset+a.dep+side a.marker+f1 a.marker+f2 a.marker+f3
    a.marker+f4 a.marker+a.content a.marker+a.fine_class a.marker+a.class a.marker+a.content_tag
    a.lemma+side+p.pos a.first+a.dep outline+top.lemma outline+top.lemma+p.voice outline+top.frame
    outline+top.voice+p.voice outline+side+distance outline+a.tag+p.tag outline+p.light+p.pos
    outline+a.repeated+p.frame outline+verbs_between+commas_between outline+blocked+p.complement+f1
    outline+a.event+roleset tags+side+p.tag a.dep+a.left_sibling+a.right_sibling+downs+ups
    a.dep+side+distance+p.pos outline+parent.lemma+a.marker outline+a.marker+p.pos a.lemma+p.lemma
    outline+a.before tags_between+side+p.tag+a.tag tags_between+outline p.lemma+p.light+outline
    a.marker+p.class a.marker+a.content+p.pos a.marker+a.determiner+a.class a.marker+a.modifier
    a.first+a.last a.marker+p.lemma+a.content_tag a.ending+a.tag+side+p.pos slot+p.fine_class
    slot+p.class+a.class a.marker+p.fine_class a.marker+parent.class+downs a.marker+parent.lemma
    a.lemma+p.class example+p.pos example+outline+p.pos example+a.marker example+a.tag+p.pos
""".split()  # noqa: SIM905
FEATURES = {"predicate": _PREDICATE, "sense": _SENSE, "argument": _ARGUMENT}
