// Plays the chords or a recording, and has the guide follow along.

import { Recording } from "./recording.js";
import { Synth } from "./synth.js";
import { articleOf, bring, during, mark, movementOf, on, percent, reveal, say, spanOf } from "./work.js";

const sounds = new Map(); // By the id of the movement's article, which outlasts the article when a guide is corrected.
let current = null;
let follower;

function soundOf(article) {
  if (!sounds.has(article.id)) sounds.set(article.id, new Synth(movementOf(article).segmentation, Number(article.dataset.pace)));
  return sounds.get(article.id);
}

function begin(article) {
  if (current && current !== article.id) {
    sounds.get(current).pause();
    follow();
  }
  current = article.id;
  clearInterval(follower);
  follower = setInterval(follow, 100);
}

function play(article, position) {
  begin(article);
  soundOf(article).play(position);
  follow();
}

function follow() {
  const article = document.getElementById(current);
  const { playing, position } = sounds.get(current);
  if (!playing) clearInterval(follower);
  article.classList.toggle("playing", playing);
  const button = article.querySelector(".play");
  if (button.textContent !== (playing ? "Pause" : "Play")) button.textContent = playing ? "Pause" : "Play";
  const playhead = article.querySelector(".playhead");
  for (const x of ["x1", "x2"]) playhead.setAttribute(x, `${Math.min(Math.max(percent(article, position), 0), 100)}%`);
  const heard = during(article, ".row, .line, .chord, [data-section]", position);
  const fresh = heard.filter((element) => !element.matches(".heard"));
  if (!fresh.length) return;
  mark("heard", heard);
  const among = (elements, selector) => elements.find((element) => element.matches(selector));
  const place = [among(heard, "[data-section]")?.title, among(heard, ".chord")?.parentNode.dataset.place];
  article.querySelector(".now").textContent = place.filter(Boolean).join(", ");
  fresh.toReversed().forEach(reveal);
  if (!article.closest(".editing")) bring(among(fresh, ".row"));
}

function pick(input) {
  const [file] = input.files;
  if (!file) return;
  const { id } = articleOf(input);
  const article = () => document.getElementById(id);
  const audio = article().querySelector("audio");
  sounds.get(id)?.pause();
  URL.revokeObjectURL(audio.src);
  audio.onerror = () => say(article(), "This browser cannot play that file. Try MP3, M4A, FLAC, Ogg or WAV.");
  audio.onloadedmetadata = () => {
    const movement = movementOf(article());
    const duration = Number.isFinite(audio.duration) ? audio.duration : 0;
    const known = movement.recording?.taps.length && Math.abs(movement.recording.duration - duration) < 1;
    if (!known) retime(article(), () => (movement.recording = { name: file.name, duration, taps: [] }));
    sounds.set(id, new Recording(audio, article));
    showRecording(article());
    say(article(), known ? "Your taps for this recording are in place." : "Play it, and tap as each section starts. The recording stays on this device.");
  };
  audio.onplay = audio.onseeked = () => begin(article());
  audio.src = URL.createObjectURL(file);
}

function showRecording(article) {
  article.querySelector(".tapping").hidden = article.querySelector(".play").hidden = false;
  article.querySelector(".speed")?.remove();
}

// The page listens for this event, so that taps can be undone and saved.
function retime(article, change) {
  article.dispatchEvent(new Event("retiming", { bubbles: true }));
  change();
}

// After a correction has replaced the guide's elements.
export function resume() {
  for (const [id, sound] of sounds) {
    if (!(sound instanceof Recording)) continue;
    const article = document.getElementById(id);
    article.querySelector("audio").replaceWith(sound.audio);
    movementOf(article).recording ??= { duration: sound.audio.duration, taps: [] };
    showRecording(article);
  }
  if (current) follow();
}

export function silence() {
  clearInterval(follower);
  for (const sound of sounds.values()) sound.pause();
  sounds.clear();
  current = null;
}

on("click", '[data-action="play"]', (button) => {
  const article = articleOf(button);
  if (!soundOf(article).playing) return play(article);
  soundOf(article).pause();
  follow();
});

on("click", '[data-action="play-from"]', (button) => play(articleOf(button), spanOf(button.closest(".row"))[0]));
on("click", ".playing .section, .playing .chord", (element) => play(articleOf(element), spanOf(element)[0]));
on("change", '[data-action="pick"]', pick);

on("change", ".speed", (select) => {
  const article = articleOf(select);
  const synth = soundOf(article);
  const { playing } = synth;
  synth.pause();
  synth.pace = article.dataset.pace / select.value;
  if (playing) synth.play();
});

on("click", '[data-action="tap"]', (button) => {
  const article = articleOf(button);
  const next = article.querySelector(".next");
  retime(article, () => soundOf(article).tap(Number(next.value)));
  say(article, `${next.selectedOptions[0].text}: marked at ${soundOf(article).audio.currentTime.toFixed(1)} s.`);
  next.selectedIndex = Math.min(next.selectedIndex + 1, next.length - 1);
});

on("click", '[data-action="untap"]', (button) => {
  const article = articleOf(button);
  retime(article, () => (movementOf(article).recording.taps = []));
  article.querySelector(".next").selectedIndex = 0;
  say(article, "The taps are cleared.");
});
