// Corrections by hand: boundaries, names and links.

import { correct, inTurn } from "./showing.js";
import { articleOf, formOf, mark, movementOf, numberOf, on, percent, say } from "./work.js";

// A double click is one correction, even if the first has been made by the time of the second.
on("click", ":is(.section-editor, .kept-aside) button:not([data-nudge])", (_, event) => {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopImmediatePropagation();
});

// `describe` is called when the edit's turn comes, with the article as it is then.
export function change(element, describe, done) {
  const { id } = articleOf(element);
  const article = () => document.getElementById(id);
  inTurn(async () => {
    await correct({ movement: numberOf(article()), ...describe(article()) });
    showChosen(article());
    say(article(), done);
  }).catch(({ detail }) => say(article(), `Not changed: ${detail.replace(/\.$/, "")}.`));
}

const chooser = (article) => article.querySelector(".section-editor select");

function showChosen(article) {
  mark("chosen-section", article.querySelectorAll(`[data-section="${chooser(article)?.value}"]`));
}

// Where a section may start: at a bar, or else at a chord, between its neighbours.
function stops(article, section) {
  const { segmentation, placings } = movementOf(article);
  const form = formOf(article);
  const steps = [segmentation?.bars, segmentation?.chords, placings].find((each) => each?.length) ?? [];
  const starts = steps.map(({ start }) => start);
  return starts.filter((start) => start > form[section - 1]?.start && start < form[section].end);
}

function nudge(element, section, step) {
  const describe = (article) => {
    const now = formOf(article)[section].start;
    const all = stops(article, section);
    const start = step > 0 ? all.find((stop) => stop > now) : all.findLast((stop) => stop < now);
    return { move: { section, start: start ?? -1 } };
  };
  change(element, describe, "The boundary is moved.");
}

on("keydown", "[data-boundary]", (handle, event) => {
  const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  nudge(handle, Number(handle.dataset.boundary), step);
});

on("pointerdown", "[data-boundary]", (handle, event) => {
  const article = articleOf(handle);
  const section = Number(handle.dataset.boundary);
  const lane = handle.closest(".lane").getBoundingClientRect();
  const from = formOf(article)[section].start;
  const all = stops(article, section);
  let start = from;
  handle.setPointerCapture(event.pointerId);
  handle.onpointermove = ({ clientX }) => {
    const away = (stop) => Math.abs(percent(article, stop) - (100 * (clientX - lane.left)) / lane.width);
    start = all.reduce((best, stop) => (away(stop) < away(best) ? stop : best), from);
    handle.parentNode.setAttribute("x", `${percent(article, start)}%`);
    article.querySelector(".now").textContent = article.querySelector(`.chord[data-start^="${start}"]`)?.parentNode.dataset.place ?? "";
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
    if (start !== from) change(handle, () => ({ move: { section, start } }), "The boundary is moved.");
  };
});

on("click", ".editing [data-section]", (button) => {
  const article = articleOf(button);
  if (chooser(article)) chooser(article).value = button.dataset.section;
  showChosen(article);
});

on("change", ".section-editor select", (select) => showChosen(articleOf(select)));
on("click", "[data-nudge]", (button) => nudge(button, Number(button.form.section.value), Number(button.dataset.nudge)));

on("click", "[data-change]", (button) => {
  const edit = { [button.dataset.change]: { section: Number(button.form.section.value) } };
  change(button, () => edit, edit.split ? "The section is split." : "The sections are joined.");
});

on("submit", ".section-editor", (form, event) => {
  event.preventDefault();
  const rename = { section: Number(form.section.value), label: form.label.value };
  change(form, () => ({ rename }), "The section is renamed.");
});

on("click", ".editing .line", (line) => {
  const first = articleOf(line).querySelector('.line[aria-pressed="true"]');
  first?.removeAttribute("aria-pressed");
  if (first === line) return;
  if (first?.parentNode === line.parentNode || !first) return line.setAttribute("aria-pressed", "true");
  const [left, right] = [first, line].map(({ id }) => ({ source: Number(id.split("-")[1]), sentence: Number(id.split("-")[2]) }));
  const linked = first.dataset.partners.split(" ").includes(`${right.source}-${right.sentence}`);
  change(line, () => ({ link: { left, right } }), linked ? "The link is removed." : "The sentences are linked.");
});
