// A recording from the user's own disk, kept in time with the piece by taps.

import { formOf, movementOf } from "./work.js";

const RETAPPED = 20; // Seconds within which a second tap of one place replaces the first.

export class Recording {
  constructor(audio, file, article) {
    Object.assign(this, { audio, file, article });
  }

  get playing() {
    return !this.audio.paused;
  }

  // Whether the guide's times can be this recording's. An author's, or a followed one's, have no duration.
  get fits() {
    const { taps = [], duration } = movementOf(this.article()).recording ?? {};
    return !taps.length || (duration ? Math.abs(duration - this.audio.duration) < 1 : taps.at(-1).seconds < this.audio.duration + 1);
  }

  get position() {
    const now = this.audio.currentTime;
    const stretch = this.#stretches().findLast(({ since }) => since <= now);
    if (!stretch) return -1;
    const { start, end, since, until } = stretch;
    return start + Math.min((now - since) / (until - since), 0.999) * (end - start);
  }

  // The start of the section that is due to be tapped.
  get due() {
    const { taps = [] } = movementOf(this.article()).recording ?? {};
    const last = this.audio.currentTime ? taps.findLast(({ seconds }) => seconds <= this.audio.currentTime) : taps.at(-1);
    const form = formOf(this.article());
    return form.find(({ start }) => start > (last?.position ?? -Infinity))?.start ?? form.at(-1).end;
  }

  seek(position) {
    const stretch = this.#stretches().find(({ start, end }) => start <= position && position < end);
    if (!stretch) return;
    const { start, end, since, until } = stretch;
    this.audio.currentTime = since + ((position - start) / (end - start)) * (until - since) + 0.001;
  }

  play() {
    this.audio.play().catch(() => {}); // A pause may overtake it; a file that cannot play raises "error".
  }

  pause() {
    this.audio.pause();
  }

  // The guide's recording with one more tap, and without those that it overtakes.
  tapped(position) {
    const { taps = [] } = movementOf(this.article()).recording ?? {};
    const seconds = this.audio.currentTime;
    const away = (tap) => Math.abs(tap.seconds - seconds);
    const [old] = taps.filter((tap) => tap.position === position && away(tap) < RETAPPED).sort((a, b) => away(a) - away(b));
    const [from, to] = [Math.min(seconds - 0.3, old?.seconds ?? Infinity), Math.max(seconds + 0.3, old?.seconds ?? 0)];
    const before = taps.filter((tap) => tap.seconds < from);
    if (old && before.at(-1)?.end < position && before.at(-1).position < position) before.push({ ...before.pop(), end: position });
    const all = [...before, { position, seconds }, ...taps.filter((tap) => tap.seconds > to)];
    return { name: this.file.name, duration: this.audio.duration, taps: all };
  }

  // As in guide/clock.py, which a saved page cannot call: after a tap the music runs to the next one or, before a
  // repeat, to the end of its section.
  #stretches() {
    const { recording, segmentation } = movementOf(this.article());
    const ends = formOf(this.article()).map(({ end }) => end);
    const last = ends.at(-1);
    if (!recording?.taps.length || !this.fits) {
      return [{ start: 0, end: last, since: 0, until: segmentation?.unit === "seconds" ? last : this.audio.duration }];
    }
    return recording.taps
      .map(({ position: start, seconds: since, end }, n) => {
        const later = recording.taps[n + 1] ?? { position: last, seconds: this.audio.duration };
        end ??= later.position > start ? later.position : ends.find((each) => each > start);
        return { start, end, since, until: later.seconds };
      })
      .filter(({ start, end, since, until }) => end > start && until > since);
  }
}
