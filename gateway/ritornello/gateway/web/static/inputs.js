// The files and the pasted text that a guide is made from, and the errors that they cause.

import { keep, kept } from "./keeping.js";
import { post } from "./server.js";
import { on } from "./work.js";

const byId = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const [form, box] = [byId("inputs"), byId("pasted")];
const TYPED = ["pasted", "work-name", "movement", "style"];
const PASTED = "Pasted text";
let chosen = [];

const isSound = ({ type, name }) => /^(audio|video)\/(?!.*midi?$)/.test(type) || /\.(mp3|m4a|wav|flac|ogg|oga|opus)$/i.test(name);
export const chosenSound = () => chosen.find(isSound);
export const chosenFile = (name) => [...chosen, ...pasted()].find((file) => file.name === name);
export const hasInput = () => chosen.length > 0 || TYPED.some((id) => byId(id).value);

// Names are kept distinct, since an error finds its file by name.
function named(content, name) {
  const taken = new Set(chosen.map((file) => file.name));
  let free = name.replace(/["\r\n]/g, "'");
  for (let n = 2; taken.has(free); n++) free = name.replace(/(\.\w+)?$/, ` ${n}$1`);
  return new File([content], free, { type: content.type });
}

const pasted = () => (box.value.trim() ? [named(box.value, PASTED)] : []);

function add(files) {
  for (const file of files) chosen.push(named(file, file.name));
  if (files.some(isSound)) byId("follow").checked = false;
  changed();
}

function changed() {
  const button = (textContent, file, onclick) => create("button", { type: "button", className: "link", textContent, ariaLabel: `${textContent} ${file.name}`, onclick });
  const items = chosen.map((file) => {
    const remove = () => {
      chosen = chosen.filter((other) => other !== file);
      changed();
      box.focus();
    };
    const edit = async () => {
      const text = await file.text();
      add(pasted());
      box.value = text;
      remove();
    };
    const item = create("li");
    const buttons = [...(file.name.startsWith(PASTED) ? [button("Edit", file, edit)] : []), button("Remove", file, remove)];
    item.append(create("span", { textContent: file.name }), ...buttons, create("p", { className: "error", role: "alert" }));
    return item;
  });
  form.querySelector("ul").replaceChildren(...items);
  byId("consent").hidden = !chosenSound();
  keepTyped();
  keep("files", chosen);
}

function keepTyped() {
  sessionStorage.typed = JSON.stringify(TYPED.map((id) => byId(id).value));
}

// The sound is left out unless the user has agreed to send it.
export function request() {
  const data = new FormData();
  for (const [name, value] of new FormData(form)) if (value.trim()) data.append(name, value.trim());
  for (const file of [...chosen, ...pasted()]) if (!isSound(file) || byId("follow").checked) data.append("sources", file);
  if (data.has("sources")) return data;
  throw { detail: chosenSound() ? "Tick “Follow the recording”, or add a description or chords." : "Drop a file or paste some text first." };
}

export function clearInputs() {
  form.reset();
  chosen = [];
  changed();
}

export async function restoreInputs() {
  JSON.parse(sessionStorage.typed ?? "[]").forEach((value, n) => (byId(TYPED[n]).value = value));
  chosen.unshift(...((await kept("files")) ?? []));
  changed();
}

// Where there is a language model, it is offered with the place that the text would go to.
export async function offerMethods() {
  const { methods = [] } = await post("v1/methods", {}, { quietly: true }).then((answer) => answer.json(), () => ({}));
  const offered = methods.find(({ name }) => name === "language-model");
  byId("language-model").hidden = !offered;
  if (offered) form.querySelector("#language-model small").textContent = `The descriptions will be sent to ${offered.model} at ${offered.sends_text_to}.`;
}

export function clearErrors() {
  for (const error of document.querySelectorAll(".error[role]")) error.textContent = "";
}

function slotFor(code, name = "") {
  const index = chosen.findIndex((file) => file.name === name);
  if (form.hidden) return byId("page-error");
  if (index >= 0) return form.querySelectorAll("li .error")[index];
  return byId(name.startsWith(PASTED) ? "pasted-error" : code === "not_found" && byId("work-name").value ? "work-error" : "page-error");
}

export function showError({ code, detail, message, place = {} }, slot = slotFor(code, place.file)) {
  const where = ["page", "line"].filter((unit) => place[unit]).map((unit) => `${unit} ${place[unit]}: `);
  const text = where.join("") + (detail ?? message);
  slot.textContent = text[0].toUpperCase() + text.slice(1);
  if (slot.id !== "page-error") slot.scrollIntoView({ block: "center" });
}

on("input", "#inputs", keepTyped);
on("click", "#page-error", (error) => (error.textContent = ""));

on("change", "#files", (input) => {
  add([...input.files]);
  input.value = "";
});

on("click", "#add-pasted", () => {
  const files = pasted();
  box.value = "";
  add(files);
  box.focus();
});

// A file may be dropped anywhere; left to the browser, it would replace the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  on(type, "html", (_, event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dragged-over", type === "dragover");
    if (type !== "drop") return;
    form.hidden = false;
    add([...event.dataTransfer.files]);
    form.querySelector("ul").scrollIntoView({ block: "center" });
  });
}
