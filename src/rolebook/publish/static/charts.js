// Swaps each chart's picture for the live chart, fitted to the page's width and its theme.
document.addEventListener("DOMContentLoaded", () => {
  const page = document.documentElement;

  // The inks of charts/theme.py, and what they become on a dark page.
  const DARK = { "#222832": "#e3e7ec", "#5c6570": "#a3acb8", "#e3e6ea": "#343b45", "#ffffff": "#14181e" };
  const inked = (json) =>
    page.dataset.theme === "dark" ? json.replace(/#[0-9a-f]{6}/g, (ink) => DARK[ink] ?? ink) : json;
  const NARROW = 520, LEAST_PLOT = 130, LABEL = 17; // pixels, pixels, letters

  function* views(spec) {
    yield spec;
    for (const part of [spec.layer, spec.vconcat, spec.hconcat, spec.spec ?? []].flat()) {
      if (part) yield* views(part);
    }
  }

  function wrapped(lines, letters) {
    const found = [];
    for (const word of [lines].flat().join(" ").split(" ")) {
      if (found.length && found.at(-1).length + word.length < letters) found[found.length - 1] += ` ${word}`;
      else found.push(word);
    }
    return found;
  }

  // Stacks the panels, and wraps the titles and the labels.
  function stack(spec, room, hasLongLabels) {
    for (const view of views(spec)) {
      if (view.hconcat) {
        [view.vconcat, view.hconcat] = [view.hconcat, undefined];
        // Side by side, the panels shared the first one's labels.
        for (const { encoding } of views(view)) if (encoding?.y?.axis === null) delete encoding.y.axis;
      }
      for (const channels of [view.facet, view.encoding]) {
        if (channels?.column && !channels.row) {
          const header = { ...channels.column.header, labelOrient: "top", labelAnchor: "start" };
          channels.row = { ...channels.column, header };
          delete channels.column;
        }
      }
      if (view.columns) view.columns = 1;
      delete view.encoding?.color?.legend?.columns;
      if (view.title?.text) view.title.text = wrapped(view.title.text, room / 8.3);
      if (view.title?.subtitle) view.title.subtitle = wrapped(view.title.subtitle, room / 6);
      const x = view.encoding?.x;
      if (typeof x?.title === "string") x.title = wrapped(x.title, room / 11);
      if (hasLongLabels && view.height?.step) view.height.step = Math.max(view.height.step, 28);
    }
    const cut = `lastindexof(slice(datum.label, 0, max(${LABEL}, length(datum.label) / 2 + 4)), ' ')`;
    const labelExpr = `length(datum.label) > ${LABEL} && ${cut} > 0
      ? [slice(datum.label, 0, ${cut}), slice(datum.label, ${cut} + 1)] : datum.label`;
    Object.assign(spec.config.axisYDiscrete, { labelExpr, labelLimit: room / 2, labelFontSize: 11 });
    Object.assign(spec.config.legend, { columns: 2, labelLimit: room / 3, gradientLength: room / 3 });
    Object.assign(spec.config.header, { labelLimit: room / 1.6 });
    spec.config.title.frame = "bounds";
  }

  // A sentence cannot be squeezed, so its diagram is broken into lines, between two words.
  function breakLines(spec, room) {
    const lines = [[0, 0]], { layer, height } = spec;
    for (const end of spec.usermeta.wordEnds) {
      if (end - lines.at(-1)[0] > room) lines.push([lines.at(-1)[1], end]);
      else lines.at(-1)[1] = end;
    }
    for (const key of ["layer", "width", "height"]) delete spec[key];
    spec.vconcat = lines.map(([from, to]) => ({ width: to - from, height, layer: structuredClone(layer).map((part) => {
      part.mark.clip = part.mark.type !== "text";
      part.encoding.x.scale.domain = [from, to];
      const middle = { calculate: `(max(datum.left, ${from}) + min(datum.right, ${to})) / 2`, as: "x" };
      return { ...part, transform: [{ filter: `datum.left < ${to} && datum.right > ${from}` }, middle] };
    }) }));
    spec.resolve = { scale: { x: "independent" } };
  }

  function shrink(spec, excess, room) {
    const less = (width) => Math.max(LEAST_PLOT, Math.min(width, width - excess));
    spec.config.view.continuousWidth = less(spec.config.view.continuousWidth);
    for (const view of views(spec)) {
      if (typeof view.width === "number") view.width = less(view.width);
      else if (view.width?.step) view.width.step = Math.max(14, (view.width.step * room) / (room + 1.5 * excess));
    }
  }

  async function draw(chart) {
    const spec = { ...JSON.parse(inked(chart.dataset.spec)), background: "transparent" };
    const tooltip = { theme: page.dataset.theme === "dark" ? "dark" : "light" };
    const room = (chart.room = roomFor(chart)), turn = (chart.turn = Symbol());
    if (spec.usermeta?.wordEnds) breakLines(spec, (chart.clientWidth || room) - 20);
    let live, drawn;
    for (let attempt = 0; ; attempt++) {
      drawn?.finalize();
      live = document.createElement("div");
      drawn = await vegaEmbed(live, structuredClone(spec), { actions: false, renderer: "svg", tooltip });
      const excess = live.querySelector("svg").getAttribute("width") - room;
      if (room >= NARROW || excess <= 0 || attempt === 3) break;
      const labels = [...live.querySelectorAll(".role-axis-label text")];
      if (attempt && spec.usermeta?.wordEnds) break;
      if (attempt) shrink(spec, excess, room);
      else stack(spec, room, labels.some((label) => label.textContent.length > LABEL));
    }
    if (turn !== chart.turn) return drawn.finalize(); // a later drawing has begun
    chart.drawn?.finalize();
    chart.drawn = drawn;
    chart.replaceChildren(live);
  }

  // A chart in a folded solution has no width yet.
  const roomFor = (chart) => Math.min(chart.clientWidth || page.clientWidth - 70, NARROW);
  const charts = [...document.querySelectorAll(".rolebook-chart")];
  new MutationObserver(() => charts.forEach(draw)).observe(page, { attributeFilter: ["data-theme"] });
  addEventListener("resize", () => charts.filter((chart) => Math.abs(roomFor(chart) - chart.room) > 20).forEach(draw));
  // Vega lets a tooltip run off a narrow screen, and leaves it open under a finger that scrolls.
  const tooltip = () => document.querySelector("#vg-tooltip-element.visible");
  addEventListener("pointerdown", () => tooltip()?.classList.remove("visible"));
  addEventListener("pointermove", () => {
    const box = tooltip();
    if (!box) return;
    box.style.left = `${Math.max(0, Math.min(box.offsetLeft, page.clientWidth - box.offsetWidth))}px`;
    box.style.top = `${Math.max(0, Math.min(box.offsetTop, innerHeight - box.offsetHeight))}px`;
  });
  for (const chart of charts) {
    // Vega shows a tooltip when the pointer moves, and a finger that taps does not.
    chart.addEventListener("click", (event) => event.target.dispatchEvent(new PointerEvent("pointermove", event)));
    draw(chart);
  }
});
