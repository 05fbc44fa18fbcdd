// Plays the chords or a recording, and has the guide follow along.

import { Recording } from "./recording.js";
import { Synth } from "./synth.js";
import { articleOf, bring, during, mark, movementOf, on, percent, reveal, say, spanOf } from "./work.js";

const sounds = new Map(); // By the id of the movement's article, which outlasts the article when a guide is corrected.
let current = null;
let follower;

export function soundOf(article) {
  const { segmentation } = movementOf(article);
  if (!sounds.has(article.id) && segmentation?.chords.length) sounds.set(article.id, new Synth(segmentation, Number(article.dataset.pace)));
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
  follow();
}

function toggle(article) {
  const sound = soundOf(article);
  if (sound.playing) sound.pause();
  else sound.play();
  begin(article);
}

function seek(element, andPlay) {
  const sound = soundOf(articleOf(element));
  if (!sound) return say(articleOf(element), "Choose a recording to hear this.");
  sound.seek(spanOf(element)[0]);
  if (andPlay) sound.play();
  begin(articleOf(element));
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
  const place = [among(heard, ".chord")?.parentNode.dataset.place, among(heard, "[data-section]")?.title];
  article.querySelector(".now").textContent = place.filter(Boolean).join(", ");
  fresh.toReversed().forEach(reveal);
  if (playing && !article.closest(".editing")) bring(among(fresh, ".row"));
}

export function attach({ id }, file) {
  const article = () => document.getElementById(id);
  const audio = article().querySelector("audio");
  const sound = new Recording(audio, file, article);
  sounds.get(id)?.pause();
  URL.revokeObjectURL(audio.src);
  audio.onerror = () => say(article(), "This browser cannot play that file. Try MP3, M4A, FLAC, Ogg or WAV.");
  audio.onloadedmetadata = () => {
    sounds.set(id, sound);
    showRecording(article());
    const { recording, segmentation } = movementOf(article());
    const timed = recording?.taps.length || segmentation?.unit === "seconds";
    say(article(), !sound.fits ? otherRecording(article()) : timed ? "Press Play. Tap to correct a time." : "Play it, and tap as each section starts.");
  };
  audio.onplay = () => begin(article());
  audio.onseeked = () => {
    begin(article());
    showRecording(article());
  };
  audio.src = URL.createObjectURL(file);
}

function otherRecording(article) {
  const wanted = movementOf(article).recording.name || "another recording";
  return `The guide’s times are for ${wanted}. Choose that file, or clear the times to use this one.`;
}

function showRecording(article) {
  for (const element of article.querySelectorAll('.tapping, .play, .next, [data-action="tap"]')) element.hidden = false;
  article.querySelector(".speed")?.remove();
  article.querySelector(".next").value = [...article.querySelector(".next").options].find(({ value }) => Number(value) === soundOf(article).due).value;
}

// The page listens for these events, so that taps can be undone and saved.
function retime(article, recording) {
  article.dispatchEvent(new Event("retiming", { bubbles: true }));
  movementOf(article).recording = recording;
  showRecording(article);
  article.dispatchEvent(new Event("retimed", { bubbles: true }));
}

function tap(article) {
  const sound = soundOf(article);
  if (!(sound instanceof Recording)) return;
  if (!sound.fits) return say(article, otherRecording(article));
  const [{ value, text }] = article.querySelector(".next").selectedOptions;
  retime(article, sound.tapped(Number(value)));
  say(article, `${text}: marked at ${sound.audio.currentTime.toFixed(1)} s.`);
}

// After a correction has replaced the guide's elements.
export function resume() {
  for (const [id, sound] of sounds) {
    if (!(sound instanceof Recording)) continue;
    const article = document.getElementById(id);
    if (article.querySelector("audio") !== sound.audio) article.querySelector("audio").replaceWith(sound.audio);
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

// The movement that is sounding, or else the first on the screen that can be played.
function inView() {
  if (sounds.get(current)?.playing) return document.getElementById(current);
  return [...document.querySelectorAll(".movement:has(.play:not([hidden]))")].find((each) => each.getBoundingClientRect().bottom > innerHeight / 3);
}

on("click", '[data-action="play"]', (button) => toggle(articleOf(button)));
on("click", '[data-action="play-from"]', (button) => seek(button.closest(".row"), true));
on("click", ".section, .chord", (element) => soundOf(articleOf(element)) && seek(element, false));
on("change", '[data-action="pick"]', (input) => input.files[0] && attach(articleOf(input), input.files[0]));
on("click", '[data-action="tap"]', (button) => tap(articleOf(button)));

on("click", '[data-action="untap"]', (button) => {
  retime(articleOf(button), { taps: [] });
  say(articleOf(button), "The times are cleared.");
});

on("change", ".speed", (select) => {
  const article = articleOf(select);
  const synth = soundOf(article);
  const { playing } = synth;
  synth.pause();
  synth.pace = article.dataset.pace / select.value;
  if (playing) synth.play();
});

on("keydown", "html", (_, event) => {
  const act = { " ": toggle, t: tap }[event.key.toLowerCase()];
  const taken = event.key === " " ? "button:not(.section), summary, audio, input, select, textarea, [role=button]" : "textarea, select, input:not([type=radio], [type=checkbox], [type=file])";
  const article = act && !event.target.closest(taken) && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat) && inView();
  if (!article) return;
  event.preventDefault();
  act(article);
});
