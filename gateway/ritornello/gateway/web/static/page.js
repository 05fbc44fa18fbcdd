// The page's own buttons: make, open, correct, undo, save and export.

import "./authors.js";
import "./editing.js";
import "./pointing.js";
import { clearErrors, fill, request, showError } from "./inputs.js";
import { post } from "./server.js";
import { inTurn, open, state, undo } from "./showing.js";
import { on, work } from "./work.js";

const byId = (id) => document.getElementById(id);
let busy = false;

function showInputs(shown) {
  byId("inputs").hidden = !shown;
  byId("show-inputs").ariaExpanded = shown;
  scrollTo(0, 0);
}

// `obtain` gives a saved guide. Without a `slot`, each error goes beside the input that caused it.
async function load(obtain, slot) {
  if (busy || (state.unsaved && !confirm("Your corrections are not saved. Leave them behind?"))) return;
  busy = true;
  clearErrors();
  byId("progress").textContent = "Working…";
  try {
    await inTurn(async () => open(await obtain()));
    const unread = slot ? [] : work().warnings.filter(({ code }) => ["invalid_input", "too_large"].includes(code));
    unread.forEach((problem) => showError(problem));
    byId("tools").hidden = false;
    showInputs(unread.length > 0);
    if (!unread.length) byId("title").focus();
  } catch (problem) {
    showError(problem, slot);
  } finally {
    byId("progress").textContent = "";
    busy = false;
  }
}

const make = async () => (await post("v1/guide", request())).text();

function fromBar(step) {
  clearErrors();
  inTurn(step).catch((problem) => showError(problem, byId("tools-error")));
}

function download(blob, suffix) {
  const stem = work().title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "guide";
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: stem + suffix });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

on("submit", "#inputs", (_, event) => {
  event.preventDefault();
  load(make);
});

on("click", "[data-example]", (button) =>
  load(async () => {
    fill(await (await fetch(`page/examples/${button.dataset.example}`)).json());
    return make();
  }),
);

on("change", "#open", async (input) => {
  const [file] = input.files;
  if (file) await load(() => file, byId("form-error"));
  input.value = "";
});

on("click", "#show-inputs", () => showInputs(byId("inputs").hidden));
on("click", "#edit", (button) => (button.ariaPressed = byId("result").classList.toggle("editing")));
on("click", "#undo", () => fromBar(undo));

on("click", "#save", () =>
  fromBar(() => {
    download(new Blob([JSON.stringify(work())], { type: "application/json" }), ".json");
    state.unsaved = false;
  }),
);

on("click", "[data-format]", ({ dataset, parentNode }) =>
  fromBar(async () => {
    const body = JSON.stringify({ guide: work(), kind: parentNode.dataset.kind, movement: Number(parentNode.dataset.index) });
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
  fromBar(undo);
});

addEventListener("beforeunload", (event) => state.unsaved && event.preventDefault());
