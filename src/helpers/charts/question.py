"""A box in which a reader of the book's site asks `quick` about any verb and nouns."""

from html import escape

import pandas as pd
from IPython.display import HTML

from helpers.fit import ThematicFit
from helpers.fit.items import reasons
from helpers.fit.vocabulary import shipped_vocabulary
from helpers.lessons import table_html
from helpers.memory.roles import ALL_ROLES, any_role

# publish/static/question.js enables it. Elsewhere, as in JupyterLab, it shows one answer.
_BOX = """<div class="rolebook-question mathjax_ignore">
<form autocomplete="off"><fieldset disabled>
<label>verb <input name="verb" value="{verb}" size="12" list="rolebook-verbs" {plain}></label>
<label>role <select name="role">{roles}</select></label>
<label class="wide">nouns, with commas between them
<input name="nouns" value="{nouns}" list="rolebook-nouns" {plain}></label>
<button>Score</button>
<datalist id="rolebook-verbs"></datalist><datalist id="rolebook-nouns"></datalist>
</fieldset></form>
<p class="status" role="status">On the book's site you can type other words here.</p>
<div class="answer" aria-live="polite"><div class="text_html">{answer}</div></div>
<details><summary>Score a list of stimuli</summary><fieldset disabled>
<label class="wide">Paste a column of nouns, or two of verbs and nouns, or three of verbs, roles
and nouns. What a line lacks is taken from above. Nothing leaves your browser.
<textarea rows="6"></textarea></label>
<button type="button" class="download">Download the scores</button>
</fieldset></details></div>"""


def question_box(verb: str, role: str, nouns: str) -> HTML:
    """The box, with its first question answered.

    Args:
        verb: A verb that `quick` knows.
        role: One of its roles.
        nouns: The candidates, with commas between them.
    """
    role, model = any_role(role), ThematicFit(method="quick")
    shipped_vocabulary().known(verb, "v")
    names = [noun.strip() for noun in nouns.split(",") if noun.strip()]
    items = pd.DataFrame({"verb": verb, "role": role, "noun": names})
    parts = reasons([model.explain(verb, role, noun) for noun in names])
    table = model.score_table(items, norms=True)[
        ["noun", "predicted_rating", "score", "percentile"]
    ]
    table.insert(1, "rating, 1 to 7", table.pop("predicted_rating").map("{:.1f}".format, "ignore"))
    table["percentile"] = table["percentile"].map("{:.0f}".format, "ignore")
    table = table.join(parts.drop(columns=["constant", "cluster"], errors="ignore"))
    return HTML(
        _BOX.format(
            verb=escape(verb),
            roles="".join(f"<option{' selected' * (r == role)}>{r}</option>" for r in ALL_ROLES),
            nouns=escape(", ".join(names)),
            plain='autocapitalize="none" spellcheck="false"',
            answer=table_html(table.sort_values("score", ascending=False), 2),
        )
    )
