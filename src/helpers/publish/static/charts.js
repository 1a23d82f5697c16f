// Swaps each chart's picture for the live chart, and redraws it when the theme changes.
document.addEventListener("DOMContentLoaded", () => {
  const page = document.documentElement;

  // The inks of charts/theme.py, and what they become on a dark page.
  const DARK = { "#222832": "#e3e7ec", "#5c6570": "#a3acb8", "#e3e6ea": "#343b45", "#ffffff": "#14181e" };
  const inked = (json) =>
    page.dataset.theme === "dark" ? json.replace(/#[0-9a-f]{6}/g, (ink) => DARK[ink] ?? ink) : json;

  async function draw(chart) {
    const spec = { ...JSON.parse(inked(chart.dataset.spec)), background: "transparent" };
    const live = document.createElement("div");
    const tooltip = { theme: page.dataset.theme === "dark" ? "dark" : "light" };
    const drawn = await vegaEmbed(live, spec, { actions: false, renderer: "svg", tooltip });
    chart.drawn?.finalize();
    chart.drawn = drawn;
    chart.replaceChildren(live);
  }

  const drawAll = () => document.querySelectorAll(".rolebook-chart").forEach(draw);
  new MutationObserver(drawAll).observe(page, { attributeFilter: ["data-theme"] });
  drawAll();
});
