// A recording from the user's own disk, kept in time with the piece by taps. It never leaves the browser.

import { formOf, movementOf } from "./work.js";

export class Recording {
  constructor(audio, article) {
    Object.assign(this, { audio, article });
  }

  get playing() {
    return !this.audio.paused;
  }

  get position() {
    const now = this.audio.currentTime;
    const stretch = this.#stretches().findLast(({ since }) => since <= now);
    if (!stretch) return -1;
    const { start, end, since, until } = stretch;
    return start + Math.min((now - since) / (until - since), 1) * (end - start);
  }

  play(position) {
    const stretch = this.#stretches().find(({ start, end }) => start <= position && position < end);
    if (stretch) {
      const { start, end, since, until } = stretch;
      this.audio.currentTime = since + ((position - start) / (end - start)) * (until - since) + 0.001;
    }
    this.audio.play().catch(() => {}); // A pause may overtake it; a file that cannot play raises "error".
  }

  pause() {
    this.audio.pause();
  }

  // A tap replaces those that it contradicts: any close to it in time, and later ones that do not lead on from it.
  tap(position) {
    const { recording } = movementOf(this.article());
    const seconds = this.audio.currentTime;
    const before = recording.taps.filter((tap) => tap.seconds < seconds - 3 || (tap.seconds < seconds && tap.position < position));
    const after = recording.taps.filter((tap) => tap.seconds > seconds && tap.position > position);
    recording.taps = [...before, { position, seconds }, ...after];
  }

  // As in the captions: after a tap the music runs to the next one or, before a repeat, to the end of its section.
  #stretches() {
    const { recording, segmentation } = movementOf(this.article());
    const ends = formOf(this.article()).map(({ end }) => end);
    const last = ends.at(-1);
    if (!recording?.taps.length) {
      return [{ start: 0, end: last, since: 0, until: segmentation?.unit === "seconds" ? last : this.audio.duration }];
    }
    return recording.taps
      .map(({ position: start, seconds: since }, n) => {
        const later = recording.taps[n + 1] ?? { position: last, seconds: this.audio.duration };
        return { start, since, until: later.seconds, end: later.position > start ? later.position : ends.find((end) => end > start) };
      })
      .filter(({ start, end, since, until }) => end > start && until > since);
  }
}
