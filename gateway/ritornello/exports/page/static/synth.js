// Sounds a piece's chords through Web Audio.

const AHEAD = 1.5; // Seconds of music that are scheduled in advance.
let context;

export class Synth {
  #output = null;

  constructor(piece, pace) {
    Object.assign(this, { piece, pace, from: piece.chords[0].start });
  }

  get playing() {
    return this.#output !== null;
  }

  get position() {
    return this.playing ? this.from + Math.max(context.currentTime - this.since, 0) / this.pace : this.from;
  }

  seek(position) {
    const { playing } = this;
    this.pause();
    this.from = position;
    if (playing) this.play();
  }

  play() {
    const { position } = this;
    this.pause();
    context ??= new AudioContext();
    context.resume();
    const { chords } = this.piece;
    this.from = position < chords.at(-1).end ? position : chords[0].start;
    this.since = context.currentTime + 0.05;
    this.next = chords.findIndex(({ end }) => end > this.from);
    this.#output = new GainNode(context, { gain: 0.14 });
    this.#output.connect(context.destination);
    this.timer = setInterval(() => this.#schedule(), 200);
    this.#schedule();
  }

  pause() {
    if (!this.playing) return;
    this.from = this.position;
    this.#output.gain.setTargetAtTime(0, context.currentTime, 0.02);
    this.#output = null;
    clearInterval(this.timer);
  }

  #schedule() {
    const { chords } = this.piece;
    const time = (position) => this.since + Math.max(position - this.from, 0) * this.pace;
    for (; this.next < chords.length && time(chords[this.next].start) < context.currentTime + AHEAD; this.next++) {
      const { label, start, end } = chords[this.next];
      this.#voicing(label).forEach((note, n) => this.#strike(note, time(start) + n * 0.008, time(end)));
    }
    if (this.position >= chords.at(-1).end) this.pause();
  }

  // MIDI notes: the bass below, and the rest within the octave above G3, so that they move little from chord to chord.
  #voicing(label) {
    const pitches = this.piece.pitches[label];
    if (!pitches?.notes.length) return [];
    const above = (lowest, pitch) => lowest + ((pitch + this.piece.capo + 120 - lowest) % 12);
    return [above(40, pitches.bass), ...pitches.notes.map((pitch) => above(55, pitch))];
  }

  #strike(note, start, end) {
    const tone = new OscillatorNode(context, { type: "triangle", frequency: 440 * 2 ** ((note - 69) / 12) });
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setTargetAtTime(1, start, 0.004);
    envelope.gain.setTargetAtTime(0.12, start + 0.03, 0.6);
    envelope.gain.setTargetAtTime(0, Math.max(end, start + 0.04), 0.04);
    tone.connect(envelope).connect(this.#output);
    tone.start(start);
    tone.stop(end + 0.4);
  }
}
