// Puts a rendered guide on the page, keeps it across reloads, and keeps the earlier states for undo.

import { keep, kept } from "./keeping.js";
import { resume, silence } from "./player.js";
import { formOfFields, post, watched } from "./server.js";
import { on, work } from "./work.js";

const result = document.getElementById("result");
const undoButton = document.getElementById("undo");
const earlier = [];
let queue = Promise.resolve();
export const state = { unsaved: false, corrected: false };
export const hasGuide = () => result.childElementCount > 0;
export const asFile = (json = JSON.stringify(work())) => new File([json], "guide");
const render = async (file) => (await post("page/open", formOfFields({ file }))).json();

function show({ html, exports }) {
  result.innerHTML = html; // Escaped by the server's templates.
  document.getElementById("export-menu").innerHTML = exports;
}

export function noteState(unsaved) {
  state.unsaved = unsaved;
  state.corrected ||= unsaved;
  undoButton.disabled = !earlier.length;
  document.getElementById("tools").hidden = !hasGuide();
  document.title = hasGuide() ? `${work().title} · Ritornello` : "Ritornello";
  return keep("guide", hasGuide() && { json: JSON.stringify(work()), ...state });
}

export function open(rendered, { unsaved = false, corrected = false } = {}) {
  silence();
  state.corrected = corrected;
  earlier.length = 0;
  show(rendered);
  return noteState(unsaved);
}

export async function restoreGuide() {
  const { json, ...was } = (await kept("guide")) || {};
  if (json) await open(await render(asFile(json)), was);
}

// Show the same guide in another state, leaving the focus, the choices and the scrolling as they were.
function replace(change) {
  const focused = document.activeElement.id;
  const choices = [...result.querySelectorAll("[id]:is(select, details, [type=radio], [type=checkbox], .strip, .columns, .lines)")].map(
    ({ id, checked, open, selectedIndex, scrollLeft, scrollTop }) => ({ id, checked, selectedIndex, open, scrollLeft, scrollTop }),
  );
  change();
  for (const { id, checked, selectedIndex, ...rest } of choices) {
    const element = document.getElementById(id) ?? {};
    if ("checked" in element) element.checked = checked;
    if (element.type === "checkbox" && !checked) element.dispatchEvent(new Event("change"));
    if (element.options) element.selectedIndex = Math.min(selectedIndex, element.length - 1);
    Object.assign(element, rest);
  }
  resume();
  result.dispatchEvent(new Event("replaced", { bubbles: true }));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  noteState(true);
}

const remember = () => earlier.push(JSON.stringify(work()));

// One after another, so that each step starts from the guide that the last one left.
export function inTurn(step) {
  const done = queue.then(step);
  queue = done.catch(() => {});
  return done;
}

// Only the movement that is corrected travels, which keeps a whole symphony as quick as a song.
export async function correct(edit) {
  const movements = work().movements.map((each, n) => (n === edit.movement || edit.credit || edit.title ? each : {}));
  const answer = await (await post("page/edit", { guide: { ...work(), movements }, ...edit })).json();
  remember();
  replace(() => {
    if (answer.html) return show(answer);
    work().movements[edit.movement] = answer.movement;
    document.getElementById(`m${edit.movement}`).outerHTML = answer.article;
  });
}

export async function follow(movement, recording, chords) {
  const rendered = await watched("page/follow", formOfFields({ guide: asFile(), movement, recording, chords }));
  remember();
  replace(() => show(rendered));
}

export async function undo() {
  if (!earlier.length) return;
  const rendered = await render(asFile(earlier.at(-1)));
  earlier.pop();
  replace(() => show(rendered));
}

on("retiming", ".movement", remember);
on("retimed", ".movement", () => noteState(true));
