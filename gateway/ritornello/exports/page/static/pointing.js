// Pointing at a sentence, a row, a section or a chord lights all that belongs with it.

import { articleOf, bring, during, mark, motion, on, percent, reveal, spanOf } from "./work.js";

const POINTED = ".row, .line, .section, .chord";
let pointed = null;

function partnersOf(line) {
  const prefix = articleOf(line).id;
  return line.dataset.partners.split(" ").filter(Boolean).map((id) => document.getElementById(`${prefix}-${id}`));
}

function revealEach(elements, except) {
  const shown = new Set([except.closest(".strip, .lines")]);
  for (const element of elements) {
    const box = element.closest(".strip, .lines");
    if (!shown.has(box)) reveal(element);
    shown.add(box);
  }
}

function point(element, event) {
  if (element === pointed && event.type === "pointermove") return;
  pointed = element;
  const article = articleOf(element);
  const timed = "start" in element.dataset;
  const [start, end] = timed ? spanOf(element) : [0, 0];
  const tied = element.matches(".row, .line") ? ".chord" : element.matches(".chord") ? ".row, .line" : ".row, .line, .chord";
  const lit = [element, ...(timed ? during(article, tied, start, end) : [])];
  if (element.matches(".line")) {
    lit.push(...partnersOf(element));
    explain(element, event.type === "focusin");
  }
  mark("lit", lit);
  revealEach(lit.filter((each) => !(each.matches(".chord") && article.matches(".playing"))), element);
  const band = article.querySelector(".band");
  band?.setAttribute("x", `${percent(article, start)}%`);
  band?.setAttribute("width", `${percent(article, end) - percent(article, start)}%`);
}

function explain(line, aloud) {
  const partners = partnersOf(line);
  const count = `Linked to ${partners.length} ${partners.length === 1 ? "sentence" : "sentences"}`;
  const why = line.dataset.why ? `: ${line.dataset.why}.` : ".";
  const spoken = Object.assign(document.createElement("span"), { className: "unseen" });
  if (aloud) spoken.textContent = partners.map((each) => ` ${each.parentNode.previousElementSibling.textContent}: ${each.textContent}`).join("");
  articleOf(line).querySelector(".why").replaceChildren(partners.length ? count + why : "No other source is linked here.", spoken);
}

function beside(line, step) {
  const columns = [...line.closest(".columns").querySelectorAll(".column:not([hidden]) .lines")];
  const column = columns[columns.indexOf(line.parentNode) + step];
  return partnersOf(line).find((partner) => partner.parentNode === column) ?? column?.querySelector('[tabindex="0"]');
}

on("pointermove", POINTED, point);
on("focusin", POINTED, point);
on("change", ".to-columns", (input) => input.closest(".lede").scrollIntoView({ behavior: motion() }));

on("focusin", ".line", (line) => {
  line.parentNode.querySelector('[tabindex="0"]').tabIndex = -1;
  line.tabIndex = 0;
});

on("keydown", ".line", (line, event) => {
  const act = {
    ArrowUp: () => line.previousElementSibling?.focus(),
    ArrowDown: () => line.nextElementSibling?.focus(),
    ArrowLeft: () => beside(line, -1)?.focus(),
    ArrowRight: () => beside(line, 1)?.focus(),
    Enter: () => line.click(),
    " ": () => line.click(),
  }[event.key];
  if (!act || event.altKey) return;
  event.preventDefault();
  act();
});

on("click", ".section, .chord", (element) => {
  if (element.closest(".editing")) return;
  const [row] = during(articleOf(element), ".row:not([hidden])", ...spanOf(element));
  row?.focus({ preventScroll: true });
  bring(row);
});
