// The method `quick`, as helpers/fit/regression/quick.py has it. publish/quick_data.py writes what it loads.
window.rolebookQuick = (() => {
  const folder = new URL("quick/", document.currentScript.src);
  const BASE_85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
  const KINDS = { n: "noun", v: "verb" };

  async function unpacked([length, text]) {
    const digits = new Uint8Array(128), bytes = new DataView(new ArrayBuffer((text.length / 5) * 4));
    [...BASE_85].forEach((letter, digit) => (digits[letter.charCodeAt(0)] = digit));
    for (let group = 0; group < text.length / 5; group++) {
      let number = 0;
      for (let at = 5 * group; at < 5 * group + 5; at++) number = 85 * number + digits[text.charCodeAt(at)];
      bytes.setUint32(4 * group, number);
    }
    const stream = new Blob([bytes.buffer.slice(0, length)]).stream();
    return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  }

  // Each file is loaded and prepared once, unless it fails.
  const loading = new Map();
  function load(name, prepare) {
    const fetched = async () => {
      const script = Object.assign(document.createElement("script"), { src: new URL(`${name}.js`, folder) });
      await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
      const parts = Object.entries(script.parts).map(async ([key, part]) => [key, await unpacked(part)]);
      script.remove();
      return prepare(Object.fromEntries(await Promise.all(parts)));
    };
    if (!loading.has(name)) loading.set(name, fetched().catch((error) => { loading.delete(name); throw error; }));
    return loading.get(name);
  }

  function dot(first, second) {
    let sum = 0;
    for (let at = 0; at < first.length; at++) sum += first[at] * second[at];
    return sum;
  }

  function unit(vector) {
    const length = Math.sqrt(dot(vector, vector)) || 1;
    return vector.map((value) => value / length);
  }

  function rowsOf(buffer, count) {
    const numbers = Float32Array.from(new Int8Array(buffer)), size = numbers.length / count;
    return Array.from({ length: count }, (_, row) => unit(numbers.subarray(row * size, (row + 1) * size)));
  }

  const vocabulary = () => load("words", (parts) => {
    const facts = JSON.parse(new TextDecoder().decode(parts.facts));
    const byPos = (make) => ({ n: make("n"), v: make("v") });
    const vectors = byPos((pos) => rowsOf(parts[pos], facts.words[pos].length));
    const counted = byPos((pos) => facts.heads[pos].map((head, row) => (head < 0 ? row : head)));
    const rows = byPos((pos) => new Map(facts.words[pos].map((word, row) => [word, row])));
    const likeness = counted.n.map((head, row) => Math.max(0, dot(vectors.n[head], vectors.n[row])));
    return { ...facts, roles: new Map(Object.entries(facts.roles)), vectors, counted, rows, likeness };
  });

  const roleData = (role, words) => load(role, (parts) => {
    const ends = new Uint32Array(parts.ends), gaps = new Uint8Array(parts.gaps), weights = new Uint8Array(parts.weights);
    let noun = 0;
    const nouns = Uint16Array.from(weights, (_, at) => (noun = (noun + gaps[at] + 256 * gaps[at + weights.length]) % 65536));
    const fillers = (verb) =>
      Array.from(nouns.subarray(ends[verb], ends[verb + 1]), (row, at) => [row, weights[ends[verb] + at] / words.steps]);
    const lists = new Map(JSON.parse(new TextDecoder().decode(parts.lists)));
    return { phrases: rowsOf(parts.phrases, ends.length - 1), lists, fillers, hasFillers: (verb) => ends[verb + 1] > ends[verb] };
  });

  function* lemmas(words, phrase, pos) {
    const parts = phrase.split(" "), place = pos === "v" ? 0 : parts.length - 1, form = parts[place];
    const irregular = words.forms[`${form}-${pos}`];
    yield phrase;
    if (irregular) yield parts.with(place, irregular.slice(0, -2)).join(" ");
    for (const [ending, stem] of words.endings[pos]) {
      if (form.endsWith(ending) && !form.endsWith("ss") && form.length > ending.length + 2) {
        yield parts.with(place, form.slice(0, -ending.length) + stem).join(" ");
      }
    }
  }

  // A word's row and a note, as `Vocabulary.look_up` gives them.
  function lookUp(words, typed, pos, fit) {
    const plain = typed.normalize("NFC").toLowerCase().replace(/[\s_]+/g, " ").trim();
    const text = plain.replace(new RegExp(`-${pos}$`), "").replace(new RegExp(words.openers[pos]), "");
    if (!text) return { note: `the ${KINDS[pos]} is missing` };
    const parts = (pos === "v" ? text : text.replace(new RegExp(words.aroundHead, "g"), "")).split(" ");
    const shorter = pos === "v" ? [parts.slice(0, 2), parts.slice(0, 1)] : [parts.slice(-2), parts.slice(-1)];
    for (const part of [text, ...shorter.map((own) => own.join(" "))]) {
      if (fit && Object.hasOwn(words.twoLemmas, part)) {
        const [best, other] = words.twoLemmas[part].toSorted((a, b) => fit(words.rows.n.get(b)) - fit(words.rows.n.get(a)));
        return { row: words.rows.n.get(best), note: `'${text}' is read as '${best}', which fits better than '${other}'` };
      }
      for (const lemma of lemmas(words, part, pos)) {
        const joined = pos === "n" ? [" ", "-", ""].map((joint) => lemma.replace(/[ -]/g, joint)) : [];
        const plain = lemma.normalize("NFD").replace(/\p{M}/gu, "");
        const names = [lemma, ...joined, plain].map((name) => words.spellings[`${name}-${pos}`]?.slice(0, -2) ?? name);
        const word = names.find((name) => words.rows[pos].has(name));
        if (!word) continue;
        const other = words.alsoForms[`${word}-${pos}`]?.slice(0, -2);
        const note = part !== text ? `'${text}' has no vector of its own, so its head '${word}' stands in`
          : lemma !== part ? `the lemma '${word}' stands in for '${text}'`
          : other ? `'${text}' is read as a word of its own, and not as '${other}'` : "";
        return { row: words.rows[pos].get(word), note };
      }
    }
    return { note: `the ${KINDS[pos]} '${text}' is not in the vocabulary` };
  }

  function borrowed(words, data, verb) {
    const sums = new Float32Array(words.words.n.length);
    const cosines = words.vectors.v.map((vector, row) =>
      [row, data.hasFillers(row) && row !== words.counted.v[verb] ? dot(vector, words.vectors.v[verb]) : 0]);
    for (const [lender, cosine] of cosines.sort((a, b) => b[1] - a[1]).slice(0, words.similarVerbs)) {
      const lent = data.fillers(lender), length = Math.sqrt(lent.reduce((sum, [, weight]) => sum + weight ** 2, 0));
      for (const [noun, weight] of lent) sums[noun] += (Math.max(cosine, 0) * weight) / length;
    }
    return sums.map((sum) => Math.log1p(words.similarVerbs * sum));
  }

  // The weight of each noun of a verb's list and of its lenders' lists, as in `TypicalFillers.typical`.
  function typical(words, data, verb) {
    const cosines = [...data.lists.keys()].filter((row) => row !== verb).map((row) => [row, dot(words.vectors.v[row], words.vectors.v[verb])]);
    const shares = cosines.sort((a, b) => b[1] - a[1]).slice(0, words.lenders).map(([row, cosine]) => [row, Math.max(cosine, 1e-6) ** words.lenderPower]);
    const total = shares.reduce((sum, [, share]) => sum + share, 0), weights = new Map();
    for (const [row, share] of [[verb, total], ...shares]) {
      data.lists.get(row)?.forEach((noun, place) => weights.set(noun, (weights.get(noun) ?? 0) + share / total / Math.log2(2 + place)));
    }
    return new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, words.mostNouns));
  }

  function likeList(words, listed, noun) {
    let sum = 0, total = 0;
    for (const [row, weight] of listed) {
      sum += weight * Math.exp(words.sharpness * dot(words.vectors.n[row], words.vectors.n[noun]));
      total += weight;
    }
    return total && Math.log(sum / total) / words.sharpness;
  }

  // What can be asked of one role of the verb in a row.
  async function slot(words, verb, role) {
    const data = await roleData(role, words), seen = new Map(data.fillers(words.counted.v[verb]));
    const sum = new Float32Array(words.vectors.n[0].length);
    for (const [noun, weight] of seen) words.vectors.n[noun].forEach((value, at) => (sum[at] += weight * value));
    const prototype = unit(sum), lent = borrowed(words, data, verb), listed = typical(words, data, verb);
    const features = {
      constant: () => 1,
      association: (noun) => (seen.get(words.counted.n[noun]) ?? 0) * words.likeness[noun],
      "related to verb": (noun) => dot(words.vectors.n[noun], words.vectors.v[verb]),
      "like the phrase": (noun) => dot(words.vectors.n[noun], data.phrases[verb]),
      prototype: (noun) => dot(words.vectors.n[noun], prototype),
      borrowed: (noun) => lent[words.counted.n[noun]] * words.likeness[noun],
      "noun frequency": (noun) => words.frequencies.n[noun],
      listed: (noun) => listed.get(noun) ?? 0,
      "like the list": (noun) => likeList(words, listed, noun),
    };
    const weights = words.weights.filter((own) => own.role === role && own.weight);
    const parts = (noun) => weights.map(({ signal, weight, mean }) => [signal, weight * (features[signal](noun) - mean)]);
    const score = (noun) => 1 / (1 + Math.exp(-parts(noun).reduce((total, [, part]) => total + part, 0)));
    const rivals = words.rivals.map(score);
    const percentile = (own) => (100 * rivals.filter((rival) => rival <= own).length) / rivals.length;
    const { slope, intercept } = words.calibration[role];
    const rating = (own) => 1 + 6 / (1 + Math.exp(-slope * Math.log(own / (1 - own)) - intercept));
    return { parts, score, percentile, rating, hasFillers: seen.size > 0 || data.lists.get(verb)?.length > 0 };
  }

  // A result for each of some items, which have a `verb`, a `role` and a `noun` as they were typed.
  async function scored(items) {
    const words = await vocabulary(), slots = new Map(), results = [];
    for (const item of items) {
      const verb = lookUp(words, item.verb, "v");
      const role = words.roles.get(item.role.trim().toLowerCase()), key = `${verb.row} ${role}`;
      if (role && verb.row >= 0 && !slots.has(key)) slots.set(key, await slot(words, verb.row, role));
      const own = slots.get(key), noun = lookUp(words, item.noun, "n", own?.score);
      const notes = [verb.note, noun.note, role ? "" : `'${item.role}' is no role`];
      let figures = {};
      if (own && noun.row >= 0) {
        const score = own.score(noun.row);
        figures = { score, rating: own.rating(score), percentile: own.percentile(score), parts: own.parts(noun.row) };
        if (!own.hasFillers) notes.push(`the verb '${words.words.v[verb.row]}' has no ${role} fillers of its own`);
      }
      results.push({ ...item, ...figures, note: notes.filter(Boolean).join("; ") });
    }
    return results;
  }

  // The best of the nouns that `rolebook suggest` lists, and the worst of the common ones.
  async function extremes(typed, role, count) {
    const words = await vocabulary(), verb = lookUp(words, typed, "v").row;
    if (verb === undefined) return { best: [], worst: [] };
    const own = await slot(words, verb, role), head = words.words.v[verb].split(" ")[0];
    const echoes = [head, ...[head, head.replace(/e$/, ""), head + head.at(-1)].map((stem) => `${stem}ing`)];
    const isListed = (row) => words.classes[row] && !words.words.n[row].includes(" ") && !echoes.includes(words.words.n[row])
      && (words.usualClasses[role]?.includes(words.classes[row]) ?? true);
    const ranked = (rows, sign) => rows.filter(isListed).map((row) => [own.score(row), words.words.n[row]])
      .sort((a, b) => sign * (a[0] - b[0])).slice(0, count).map(([, noun]) => noun);
    return { best: ranked([...words.words.n.keys()], -1), worst: ranked(words.rivals, 1) };
  }

  // The commonest words that start as something typed does.
  async function completions(typed, pos, count) {
    const words = await vocabulary(), start = typed.trim().toLowerCase();
    const rows = [...words.words[pos].keys()].filter((row) => start && words.words[pos][row].startsWith(start));
    rows.sort((a, b) => words.frequencies[pos][b] - words.frequencies[pos][a]);
    return rows.slice(0, count).map((row) => words.words[pos][row]);
  }

  return { scored, extremes, completions };
})();
