// What an instance plays. These are the twins of the Rust crate's types, without layers.

/** What a clip does at its end. */
export const Repeat = Object.freeze({ Loop: 0, Once: 1, PingPong: 2 });

/** A clip and the way to play it. */
export class Track {
  /**
   * @param {import("./bake.js").Clip} clip
   * @param {object} [options]
   * @param {number} [options.repeat] One of `Repeat`. By default it loops if the clip does.
   * @param {number} [options.speed] Zero holds the pose, and a negative speed plays backwards.
   * @param {number} [options.start] The time on the clock at which it starts.
   * @param {number} [options.offset] Seconds into the clip at its start: 0, or backwards the end.
   */
  constructor(
    clip,
    { repeat = clip.loop ? Repeat.Loop : Repeat.Once, speed = 1, start = 0, offset } = {},
  ) {
    this.clip = clip;
    // A single pose has no length to loop over. It is a one-shot of a millisecond.
    this.duration = clip.duration || 1e-3;
    this.repeat = clip.duration > 0 ? repeat : Repeat.Once;
    this.speed = speed;
    this.start = start;
    this.offset = offset ?? (speed < 0 ? this.duration : 0);
  }
}

/** A track, and the one that it is fading from. A pose is a function of this and the time. */
export class Playback {
  #current;
  #previous;
  #fadeSeconds = 0;

  /** @param {Track} track */
  constructor(track) {
    this.#current = track;
    this.#previous = track;
  }

  /**
   * A playback that fades to `track` over `seconds` from its start. If an earlier fade is still
   * under way, its lighter clip is dropped.
   * @param {Track} track
   * @param {number} seconds
   */
  crossfade(track, seconds) {
    const next = new Playback(track);
    next.#previous = this.#fadeAt(track.start) >= 0.5 ? this.#current : this.#previous;
    next.#fadeSeconds = Math.max(seconds, 0);
    return next;
  }

  /** The 64 bytes of an `AnimbakePlayback`. */
  toWords() {
    const words = new Uint32Array(16);
    const floats = new Float32Array(words.buffer);
    const epoch = Math.floor(this.#current.start);
    [this.#current, this.#previous].forEach((track, index) => {
      const rate = track.speed / track.duration;
      const turns = track.offset / track.duration + (epoch - track.start) * rate;
      const phase = track.repeat === Repeat.Once ? turns : turns - 2 * Math.floor(turns / 2);
      // The shader multiplies whole seconds by `coarse` in fixed point, so it must fit exactly.
      const coarse = Math.fround(Math.round(rate * 2 ** 31) / 2 ** 31);
      words[index * 4] = track.clip.index | (track.repeat << 16);
      floats.set([phase, coarse, rate - coarse], index * 4 + 1);
    });
    words[12] = epoch;
    floats.set([this.#fadeAt(epoch), this.#fadeSeconds && 1 / this.#fadeSeconds], 13);
    return words;
  }

  /** The current track's weight, before it is clamped. @param {number} time */
  #fadeAt(time) {
    return this.#fadeSeconds ? (time - this.#current.start) / this.#fadeSeconds : 1;
  }
}
