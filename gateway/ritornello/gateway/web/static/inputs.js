// The files and the pasted text that a guide is made from, and the errors that they cause.

import { on } from "./work.js";

const form = document.getElementById("inputs");
const chosen = { sources: [], chords: [] };
const PASTED = { sources: "Pasted text", chords: "Pasted chords" };
const box = (field) => document.querySelector(`#${field} textarea`);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Names are kept distinct, since an error finds its file by name.
function named(content, name) {
  const taken = new Set(Object.values(chosen).flat().map((file) => file.name));
  let free = name.replace(/["\r\n]/g, "'");
  for (let n = 2; taken.has(free); n++) free = name.replace(/(\.\w+)?$/, ` ${n}$1`);
  return new File([content], free);
}

function add(field, files) {
  if (field === "chords" && files.length) [chosen.chords, box(field).value, files] = [[], "", [files[0]]];
  for (const file of files) chosen[field].push(named(file, file.name));
  list(field);
}

function list(field) {
  const items = chosen[field].map((file) => {
    const remove = create("button", { type: "button", className: "link", textContent: "Remove", ariaLabel: `Remove ${file.name}` });
    remove.onclick = () => {
      chosen[field] = chosen[field].filter((other) => other !== file);
      list(field);
      box(field).focus();
    };
    const item = create("li");
    item.append(create("span", { textContent: file.name }), remove, create("p", { className: "error", role: "alert" }));
    return item;
  });
  document.querySelector(`#${field} ul`).replaceChildren(...items);
}

const pasted = (field) => (box(field).value.trim() ? [named(box(field).value, PASTED[field])] : []);

export function request() {
  const data = new FormData();
  for (const [name, value] of new FormData(form)) if (value.trim()) data.append(name, value.trim());
  for (const file of [...chosen.sources, ...pasted("sources")]) data.append("sources", file);
  for (const file of [...chosen.chords, ...pasted("chords")].slice(0, 1)) data.append("chords", file);
  return data;
}

export function fill({ sources, chords }) {
  form.reset();
  chosen.sources = [];
  const file = ({ name, text }) => new File([text], name);
  add("chords", [file(chords)]);
  add("sources", sources.map(file));
}

export function clearErrors() {
  for (const error of document.querySelectorAll(".error[role]")) error.textContent = "";
}

function slotFor(code, name = "") {
  for (const field of Object.keys(chosen)) {
    const index = chosen[field].findIndex((file) => file.name === name);
    if (index >= 0) return document.querySelectorAll(`#${field} li .error`)[index];
    if (name.startsWith(PASTED[field])) return document.getElementById(`${field}-error`);
  }
  const empty = !request().has("sources") && !request().has("chords") && code === "invalid_option";
  return document.getElementById(code === "not_found" ? "work-error" : empty ? "sources-error" : "form-error");
}

export function showError({ code, detail, message, place = {} }, slot = slotFor(code, place.file)) {
  const where = ["page", "line"].filter((unit) => place[unit]).map((unit) => `${unit} ${place[unit]}: `);
  const text = where.join("") + (detail ?? message);
  slot.textContent = text[0].toUpperCase() + text.slice(1);
}

on("change", ".card [type=file]", (input) => {
  add(input.closest(".card").id, [...input.files]);
  input.value = "";
});

on("input", "#chords textarea", () => {
  chosen.chords = [];
  list("chords");
});

on("click", "#add-pasted", () => {
  add("sources", pasted("sources"));
  box("sources").value = "";
  box("sources").focus();
});

// A file dropped beside the cards is a description; left to the browser, it would replace the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  on(type, "html", (_, event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const target = event.target.closest(".card") ?? document.getElementById("sources");
    for (const card of form.querySelectorAll(".card")) card.classList.toggle("dragged-over", type === "dragover" && card === target);
    if (type !== "drop") return;
    form.hidden = false;
    add(target.id, [...event.dataTransfer.files]);
  });
}
