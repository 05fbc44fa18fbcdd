// Puts a rendered guide on the page, and keeps the earlier states for undo.

import { resume, silence } from "./player.js";
import { post } from "./server.js";
import { on, work } from "./work.js";

const result = document.getElementById("result");
const undoButton = document.getElementById("undo");
const earlier = [];
let queue = Promise.resolve();
export const state = { unsaved: false };

function show({ html, exports }) {
  result.innerHTML = html; // Escaped by the server's templates.
  document.getElementById("export-menu").innerHTML = exports;
  undoButton.disabled = !earlier.length;
}

async function render(saved) {
  const body = new FormData();
  body.append("file", new File([saved], "guide"));
  return (await post("page/open", body)).json();
}

export async function open(saved) {
  const rendered = await render(saved);
  silence();
  earlier.length = 0;
  state.unsaved = false;
  show(rendered);
  document.title = `${work().title} · Ritornello`;
}

// Show the same guide in another state, leaving the focus, the choices and the scrolling as they were.
function replace(rendered) {
  const focused = document.activeElement.id;
  const kept = [...result.querySelectorAll("[id]:is(select, [type=radio], [type=checkbox], .strip, .columns, .lines)")].map(
    ({ id, checked, selectedIndex, scrollLeft, scrollTop }) => ({ id, checked, selectedIndex, scrollLeft, scrollTop }),
  );
  show(rendered);
  for (const { id, checked, selectedIndex, ...scrolling } of kept) {
    const element = document.getElementById(id) ?? {};
    if ("checked" in element) element.checked = checked;
    if (element.type === "checkbox") element.dispatchEvent(new Event("change"));
    if (element.options) element.selectedIndex = Math.min(selectedIndex, element.length - 1);
    Object.assign(element, scrolling);
  }
  resume();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  state.unsaved = true;
}

function remember() {
  earlier.push(JSON.stringify(work()));
  undoButton.disabled = false;
  state.unsaved = true;
}

// One after another, so that each step starts from the guide that the last one left.
export function inTurn(step) {
  const done = queue.then(step);
  queue = done.catch(() => {});
  return done;
}

export async function correct(edit) {
  const rendered = await (await post("page/edit", JSON.stringify({ guide: work(), ...edit }))).json();
  remember();
  replace(rendered);
}

export async function undo() {
  if (!earlier.length) return;
  const rendered = await render(earlier.at(-1));
  earlier.pop();
  replace(rendered);
}

on("retiming", ".movement", remember);
