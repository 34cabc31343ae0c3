// Animates frames on the `Board` of board.js, for replays and for play in the browser.

// After a stall, such as a hidden tab, the animation goes on from where it was.
const MAX_TICK_SECONDS = 0.1;
// The share of the way to the action that a zoomed view moves in a second.
const FOLLOW_RATE = 6;

class Playback {
  frame = 0;
  scene = new Scene();
  // Whether one frame follows another without stopping.
  isPlaying = false;
  // A multiple of the replay's own pace.
  speed = 1;
  #frames = [];
  // What is left of the frame being animated, and how far its first change has come, from 0 to 1.
  #pending = [];
  #progress = 0;
  #lastTick = null;
  #onDraw;

  // `onDraw` is called after each drawing.
  constructor(onDraw) {
    this.#onDraw = onDraw;
  }

  get lastFrame() {
    return Math.max(this.#frames.length - 1, 0);
  }

  get isMoving() {
    return this.#pending.length > 0;
  }

  // Shows the first of `frames`. A zoomed view stays where it is.
  load(board, frames) {
    this.board = board;
    this.#frames = frames;
    this.#stopAt(0);
    this.draw(0);
  }

  // Stops at once, with all of that frame done.
  seek(frame) {
    this.#stopAt(frame);
    this.board.isFollowing = true;
    this.draw();
  }

  // Animates the next frame, except that its first `skipped` hops or slides are made at once.
  step(skipped = 0) {
    this.#stopAt(this.frame);
    this.board.isFollowing = true;
    if (this.frame < this.lastFrame) this.#beginFrame();
    for (let count = 0; count < skipped; count++) this.#finishMovement();
    if (this.isMoving) this.#animate();
    else this.draw();
  }

  playOrPause() {
    if (this.isPlaying) {
      this.#stopAt(this.frame);
      return this.draw();
    }
    if (this.frame === this.lastFrame) this.#stopAt(0);
    this.isPlaying = this.board.isFollowing = true;
    this.#animate();
  }

  zoom(factor) {
    this.board.magnify(factor);
    this.draw();
  }

  draw(pull = 1) {
    this.board.show(this.scene, this.#pending[0], this.#progress, pull);
    this.#onDraw();
  }

  #stopAt(frame) {
    this.frame = clamp(frame, 0, this.lastFrame);
    this.scene = new Scene();
    for (const change of this.#frames.slice(0, this.frame + 1).flat()) this.scene.apply(change);
    this.#pending = [];
    this.#progress = 0;
    this.isPlaying = false;
  }

  #beginFrame() {
    this.#pending = [...this.#frames[++this.frame]];
    this.#applyInstantChanges();
  }

  #finishMovement() {
    if (this.isMoving) this.scene.apply(this.#pending.shift());
    this.#applyInstantChanges();
  }

  // Applies the pending changes up to the next one that takes time.
  #applyInstantChanges() {
    while (this.isMoving && !movement(this.#pending[0])) this.scene.apply(this.#pending.shift());
  }

  #animate() {
    this.draw(0);
    if (this.#lastTick !== null) return;
    this.#lastTick = performance.now();
    requestAnimationFrame((now) => this.#tick(now));
  }

  #tick(now) {
    const seconds = clamp((now - this.#lastTick) / 1000, 0, MAX_TICK_SECONDS);
    this.#lastTick = this.isPlaying || this.isMoving ? now : null;
    if (this.#lastTick === null) return;
    this.#progress += seconds * (this.board.replay.pace || 1) * this.speed;
    while (this.#progress >= 1) {
      this.#progress -= 1;
      this.#finishMovement();
      if (!this.isMoving && this.isPlaying && this.frame < this.lastFrame) this.#beginFrame();
    }
    if (!this.isMoving && this.frame === this.lastFrame) this.isPlaying = false;
    this.draw(Math.min(FOLLOW_RATE * seconds, 1));
    requestAnimationFrame((later) => this.#tick(later));
  }
}
