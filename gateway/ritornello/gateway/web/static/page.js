// The page's own buttons: make, open, start afresh, correct, undo, save and export.

import "./choices.js";
import "./editing.js";
import "./pointing.js";
import "./sentences.js";
import { chosenFile, chosenSound, clearErrors, clearInputs, hasInput, offerMethods, request, restoreInputs, showError } from "./inputs.js";
import { attach, soundOf } from "./player.js";
import { formOfFields, post, watched } from "./server.js";
import { asFile, follow, hasGuide, inTurn, noteState, open, restoreGuide, state, undo } from "./showing.js";
import { articleOf, movementOf, numberOf, on, say, work } from "./work.js";

const byId = (id) => document.getElementById(id);
let busy = false;

function showInputs(shown) {
  byId("inputs").hidden = !shown;
  byId("show-inputs").ariaExpanded = shown;
  scrollTo(0, 0);
}

function attempt(step) {
  clearErrors();
  return inTurn(step).catch(showError);
}

// A guide is made from its sources alone, so making it again drops even the corrections that were saved.
function mayLeave(path) {
  if (state.unsaved) return confirm("Your corrections are not saved. Leave them behind?");
  return path !== "page/make" || !state.corrected || confirm("The new guide will not have your corrections, which stay in the file that you saved. Make it anyway?");
}

// The guide on show stays until another has come.
async function load(path, body, afterwards = () => {}) {
  if (busy || !mayLeave(path)) return;
  busy = true;
  await attempt(async () => {
    await open(await watched(path, body()), { corrected: path === "page/open" });
    showInputs(false);
    byId("title").focus();
    afterwards();
  });
  busy = false;
}

function attachSound() {
  const sound = chosenSound();
  const articles = [...document.querySelectorAll(".movement:has(audio)")];
  const timed = articles.filter((article) => movementOf(article).recording?.name === sound?.name);
  const scored = articles.filter((article) => movementOf(article).segmentation?.chords.length);
  for (const article of !sound ? [] : timed.length ? timed : [...scored, ...articles].slice(0, 1)) attach(article, sound);
}

function download(blob, suffix) {
  const stem = work().title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "guide";
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: stem + suffix });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

on("submit", "#inputs", (_, event) => {
  event.preventDefault();
  load("page/make", request, attachSound);
});

on("click", "[data-example]", (button) => load("page/example", () => ({ name: button.dataset.example })));

on("change", "#open", async (input) => {
  const [file] = input.files;
  if (file) await load("page/open", () => formOfFields({ file }));
  input.value = "";
});

on("click", "#afresh", () => {
  if ((hasInput() || state.unsaved) && !confirm("Clear your files, your text and the guide?")) return;
  clearInputs();
  attempt(() => open({ html: "", exports: "" }));
});

on("click", '[data-action="follow"]', (button) => {
  const article = articleOf(button);
  const score = chosenFile(movementOf(article).segmentation?.name);
  attempt(async () => {
    await follow(numberOf(article), soundOf(article).file, score);
    say(byId(article.id), "The guide now follows the recording. Tap to correct a time.");
  });
});

on("click", "#show-inputs", () => showInputs(byId("inputs").hidden));
on("click", "#undo", () => attempt(undo));

on("click", "#edit", (button) => {
  button.ariaPressed = byId("result").classList.toggle("editing");
  byId("result").dispatchEvent(new Event("replaced", { bubbles: true }));
});

on("click", "#save", () =>
  attempt(() => {
    download(asFile(), ".json");
    return noteState(false);
  }),
);

on("click", "[data-format]", ({ dataset, parentNode }) =>
  attempt(async () => {
    const body = { guide: work(), kind: parentNode.dataset.kind, movement: Number(parentNode.dataset.index) };
    download(await (await post(`page/export?format=${dataset.format}`, body)).blob(), dataset.suffix);
    closeExports();
  }),
);

function closeExports() {
  if (byId("exports").contains(document.activeElement)) byId("exports").firstElementChild.focus();
  byId("exports").open = false;
}

on("click", "main", closeExports);

on("keydown", "html", (_, event) => {
  if (event.key === "Escape") closeExports();
  const typing = event.target.matches("textarea, input:not([type=radio], [type=checkbox], [type=file])") && event.target.value;
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey || typing) return;
  event.preventDefault();
  attempt(undo);
});

// A reload keeps the work, but closing the tab does not, and a page cannot tell which is coming.
addEventListener("beforeunload", (event) => state.unsaved && event.preventDefault());

attempt(async () => {
  await restoreInputs();
  await restoreGuide();
  if (!hasGuide()) return;
  showInputs(false);
  if (work().movements.some(({ recording }) => recording?.name && recording.name === chosenSound()?.name)) attachSound();
}).then(offerMethods);
