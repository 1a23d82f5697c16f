// Brings the box of charts/question.py to life. Nothing is loaded until the reader asks something.
document.addEventListener("DOMContentLoaded", () => {
  const root = document.querySelector(".rolebook-question");
  if (!root) return;
  const find = (selector) => root.querySelector(selector), quick = window.rolebookQuick;
  const KEYS = ["verb", "role", "nouns"], MOST_ROWS = 2000;
  const fields = find("form").elements, opening = Object.fromEntries(KEYS.map((key) => [key, fields[key].value]));
  const listed = (text) => text.split(/[,;]/).map((word) => word.trim()).filter(Boolean);
  const say = (text) => (find(".status").textContent = text);
  let turn;

  function make(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  }

  function table(results) {
    const parts = results.find((own) => own.parts)?.parts.map(([name]) => name).filter((name) => name !== "constant") ?? [];
    const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
    const rows = results.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)).map((own) => {
      const adds = new Map(own.parts);
      const cells = own.parts ? [own.rating.toFixed(1), own.score.toFixed(2), own.percentile.toFixed(0), ...parts.map((name) => signed(adds.get(name)))] : ["–", "–", "–", ...parts.map(() => "")];
      return make("tr", {}, ...[own.noun, ...cells].map((cell) => make("td", {}, cell)));
    });
    const top = make("tr", {}, ...["noun", "rating, 1 to 7", "score", "percentile", ...parts].map((name) => make("th", { scope: "col" }, name)));
    return make("table", { className: "dataframe" }, make("thead", {}, top), make("tbody", {}, ...rows));
  }

  function offered(label, nouns) {
    const add = (noun) => () => {
      fields.nouns.value = [...new Set([...listed(fields.nouns.value), noun])].join(", ");
      ask();
    };
    const buttons = nouns.map((noun) => make("button", { type: "button", onclick: add(noun), title: "Add it" }, noun));
    return nouns.length ? make("p", {}, label, ...buttons) : "";
  }

  async function patiently(work) {
    say("Working… The first question loads about 6 MB.");
    try {
      say((await work()) ?? "");
    } catch {
      find(".answer").replaceChildren(); // or the last question's scores would pass for this one's
      say("The word vectors could not be loaded. Check your connection, and try again.");
    }
  }

  const answer = () => patiently(async () => {
    const mine = (turn = Symbol()), [verb, role, nouns] = KEYS.map((key) => fields[key].value);
    const results = await quick.scored(listed(nouns).slice(0, MOST_ROWS).map((noun) => ({ verb, role, noun })));
    const { best, worst } = await quick.extremes(verb, role, 10);
    if (mine !== turn) return;
    const [alone] = await quick.scored([{ verb, role, noun: "thing" }]);
    const notes = new Set([alone, ...results].flatMap((own) => own.note.split("; ")).filter(Boolean));
    find(".answer").replaceChildren(
      results.length ? make("div", { className: "text_html" }, table(results)) : "",
      make("ul", {}, ...[...notes].map((note) => make("li", {}, `${note[0].toUpperCase()}${note.slice(1)}.`))),
      offered("Best of all: ", best),
      offered("Worst of the common nouns: ", worst),
    );
  });

  function ask() {
    const address = new URL(location);
    for (const key of KEYS) address.searchParams.set(key, fields[key].value);
    if (address.href !== location.href) history.pushState(null, "", address);
    answer();
  }

  function follow() {
    const asked = new URLSearchParams(location.search), before = KEYS.map((key) => fields[key].value).join();
    for (const key of KEYS) fields[key].value = asked.get(key) ?? opening[key];
    fields.role.value ||= opening.role;
    if (KEYS.map((key) => fields[key].value).join() !== before) answer();
  }

  for (const [key, pos] of [["verb", "v"], ["nouns", "n"]]) {
    fields[key].oninput = async () => {
      const [, done, last] = fields[key].value.match(/^(.*[,;]\s*)?(.*)$/);
      const words = await quick.completions(last, pos, 8).catch(() => []);
      fields[key].list.replaceChildren(...words.map((word) => new Option("", (done ?? "") + word)));
    };
  }
  // Typed words wait for Enter. To answer as their field is left would move what is being clicked.
  fields.role.onchange = ask;
  find("form").onsubmit = (event) => { event.preventDefault(); ask(); };
  addEventListener("popstate", follow);

  // A line has a noun; or a verb and a noun; or a verb, a role and a noun.
  find(".download").onclick = () => patiently(async () => {
    const lines = find("textarea").value.split("\n").filter((line) => /[^\s,;]/.test(line));
    const rows = lines.map((line) => line.split(/[\t,;]/).map((cell) => cell.trim().replace(/^"(.*)"$/, "$1")));
    const header = rows[0]?.map((cell) => cell.toLowerCase()).includes("noun") && rows.shift().map((cell) => cell.toLowerCase());
    if (!rows.length || rows.length > MOST_ROWS) return `Paste from 1 to ${MOST_ROWS} lines. For more, use rolebook score.`;
    const columns = (row) => header || [["noun"], ["verb", "noun"], ["verb", "role", "noun"]][row.length - 1];
    if (!rows.every(columns)) return "With more than three columns, start with a header that names verb, role and noun.";
    const usual = { verb: fields.verb.value, role: fields.role.value, noun: "" };
    const items = rows.map((row) => ({ ...usual, ...Object.fromEntries(columns(row).map((key, at) => [key, row[at] ?? ""])) }));
    const results = await quick.scored(items.map(({ verb, role, noun }) => ({ verb, role, noun })));
    // A spreadsheet would run a cell that starts like a formula.
    const quoted = (text) => `"${text.replace(/^(?=[-=+@])/, "'").replaceAll('"', '""')}"`;
    const csv = results.map((own) => [...[own.verb, own.role, own.noun].map(quoted), own.score?.toFixed(3), own.percentile?.toFixed(1), own.rating?.toFixed(2), quoted(own.note)].join());
    const file = new Blob(["\ufeff", ["verb,role,noun,score,percentile,predicted_rating,note", ...csv, ""].join("\n")], { type: "text/csv" });
    make("a", { href: URL.createObjectURL(file), download: "scores.csv" }).click();
    return `${results.filter((own) => own.parts).length} of ${results.length} lines have a score in scores.csv.`;
  });

  root.querySelectorAll("fieldset").forEach((own) => (own.disabled = false));
  say("");
  follow();
});
