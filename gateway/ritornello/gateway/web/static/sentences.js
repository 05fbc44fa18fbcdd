// Corrections to what is said: moving, hiding, adding and rewording sentences, the title, credits, and notices.

import { change } from "./editing.js";
import { correct, inTurn } from "./showing.js";
import { articleOf, movementOf, numberOf, on, say } from "./work.js";

const dialog = document.getElementById("sentence-dialog");
const { text, where } = dialog.querySelector("form").elements;
const error = document.getElementById("sentence-error");
let asked;

function placesIn({ segmentation, recording }) {
  if (segmentation?.unit === "seconds") return "1:05 or 1:05-1:20";
  return recording?.taps?.length ? "14-17 or 1:05" : "14 or 14-17";
}

function ask(article, sentence, place) {
  asked = { movement: numberOf(article), sentence };
  const source = sentence && movementOf(article).alignment.sources[sentence.source];
  text.value = source?.sentences[sentence.sentence].text ?? "";
  text.readOnly = Boolean(source?.name); // Only the editor's own notes come from no file.
  [where.value, error.textContent] = [place, ""];
  document.getElementById("places").textContent = placesIn(movementOf(article));
  dialog.querySelector('[value="hide"]').hidden = !sentence;
  dialog.showModal();
  (sentence ? where : text).select();
}

function askAbout(span) {
  const sentence = { source: Number(span.parentNode.dataset.source), sentence: Number(span.dataset.sentence) };
  ask(articleOf(span), sentence, span.dataset.where);
}

on("click", ".editing .sentence", askAbout);

on("keydown", ".editing .sentence", (span, event) => {
  if (!["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  askAbout(span);
});

// Sentences are buttons only while the guide is being corrected.
on("replaced", "#result", (result) => {
  const editing = result.matches(".editing");
  for (const span of result.querySelectorAll(editing ? ".sentence:not([role])" : ".sentence[role]")) {
    span.role = editing ? "button" : null;
    if (editing) span.tabIndex = 0;
    else span.removeAttribute("tabindex");
  }
});

on("click", '[data-action="add"]', (button) => {
  const article = articleOf(button);
  ask(article, null, article.querySelector(".row.heard, .row.lit")?.dataset.where ?? "");
});

on("submit", "#sentence-dialog form", async (_, event) => {
  if (event.submitter.formMethod === "dialog") return;
  event.preventDefault();
  if (!asked) return;
  const { movement, sentence } = asked;
  const kind = sentence ? event.submitter.value : "add";
  asked = null; // A second click must not add the note twice.
  try {
    await inTurn(() => correct({ movement, [kind]: { sentence, where: where.value, text: text.readOnly ? "" : text.value } }));
    dialog.close();
    const done = { place: text.readOnly ? "The sentence is moved." : "Your note is changed.", hide: "The sentence is hidden, and listed at the end.", add: "Your note is added." };
    say(document.getElementById(`m${movement}`), done[kind]);
  } catch ({ detail }) {
    [asked, error.textContent] = [{ movement, sentence }, `Not changed: ${detail}.`];
  }
});

on("click", '[data-action="show"]', (button) => {
  const [source, sentence] = button.dataset.ref.split("-").map(Number);
  change(button, () => ({ hide: { sentence: { source, sentence } } }), "The sentence is back.");
});

on("click", '[data-action="dismiss"]', (button) => change(button, () => ({ dismiss: true }), ""));

on("submit", ".credit", (form, event) => {
  event.preventDefault();
  const credit = { source: form.dataset.name, title: form.work.value, author: form.author.value };
  change(form, () => ({ credit }), "The source is credited.");
});

on("submit", "#retitle", (form, event) => {
  event.preventDefault();
  const title = form.words.value;
  change(document.getElementById("m0"), () => ({ title }), "The title is changed.");
});
