// Lets a person pick one of the offered moves on the board, by clicks, by a drag or by keys. It knows
// no rules: a move is a list of spots to click, as `session/view.rs` defines.

// A target's centre counts as this many times further away for lying to the side of an arrow's line.
const SIDEWAYS_PENALTY = 2;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

class MovePicker {
  // The spots of the move so far.
  path = [];
  #state = null;
  #choices = [];
  // The node of each spot that can be clicked now.
  #targets = new Map();
  // The spot that the keyboard was last on, so that it returns to the same part of the board.
  #cursor = null;
  // Whether the pointer's press picked a piece, so that its release must not put the piece back.
  #hasPressPicked = false;
  #playback;
  #onPick;

  // `onPick` is called with the choice. The picker shows it at once, without waiting for ludometer.
  constructor(svg, playback, onPick) {
    this.svg = svg;
    this.#playback = playback;
    this.#onPick = onPick;
    svg.addEventListener("pointerdown", (event) => this.#pickUp(event));
    svg.addEventListener("pointermove", (event) => this.#carry(event));
    svg.addEventListener("pointerup", (event) => this.#release(event));
    svg.addEventListener("pointercancel", () => this.#dropPiece());
    svg.addEventListener("pointerleave", () => this.#showNewPiece(null));
    svg.addEventListener("keydown", (event) => this.#press(event));
    // A screen reader clicks with no pointer.
    svg.addEventListener("click", (event) => {
      if (event.detail === 0 && !event.pointerType && this.canPick) this.#choose(this.#spotOf(event.target), false);
    });
  }

  get #board() {
    return this.#playback.board;
  }

  // Adds the picker's layers to a newly drawn board.
  attach() {
    this.highlights = element("g", {}, this.svg);
    this.#board.pieces.before(this.highlights);
    this.newPiece = element("g", { id: "new-piece" }, this.svg);
    this.layer = element("g", {}, this.svg);
  }

  // Offers `choices` in the position of `state`. A move that is partly made is kept if `keepsPath`.
  offer(state, choices, keepsPath) {
    this.#state = state;
    this.#choices = choices.filter((choice) => choice.stops.length > 0);
    if (!keepsPath || this.#choices.length === 0) this.path = [];
    this.svg.classList.toggle("takes-drags", this.#choices.some((choice) => choice.stops.length > 1));
    this.highlights.replaceChildren();
    for (const spot of state.highlights) this.#outline(spot, "highlight", this.highlights);
    this.#drawTargets();
  }

  get canPick() {
    return this.#targets.size > 0;
  }

  // Puts the keyboard on the board.
  focus() {
    this.layer.querySelector("[tabindex='0']")?.focus({ preventScroll: true });
  }

  // The choices that begin with the spots picked so far.
  get #candidates() {
    return this.#choices.filter((choice) => this.path.every((spot, index) => choice.stops[index].spot === spot));
  }

  #outline(spot, className, parent) {
    const node = drawShape(this.#state.spot_outline, parent);
    node.setAttribute("transform", `translate(${this.#board.replay.spots[spot]})`);
    node.setAttribute("class", className);
  }

  #drawTargets() {
    const hadFocus = this.layer.contains(document.activeElement);
    this.layer.replaceChildren();
    this.#targets.clear();
    this.#showNewPiece(null);
    const isStarted = this.path.length > 0;
    for (const choice of this.#candidates) {
      const node = this.#addTarget(choice.stops[this.path.length], isStarted || choice.road ? "landing" : "");
      if (choice.road) drawShape(choice.road, node).setAttribute("class", "road");
    }
    const next = [...this.#targets.keys()];
    if (isStarted) this.#addTarget(this.#candidates[0].stops[this.path.length - 1], "chosen");
    // Until a piece has moved, another can be picked in its place.
    if (this.path.length === 1) for (const choice of this.#choices) this.#addTarget(choice.stops[0], "");
    this.#showHint();
    const nearest = this.#nearest(this.#board.replay.spots[this.#cursor] ?? this.#board.centre, next);
    this.#targets.get(nearest)?.setAttribute("tabindex", 0);
    if (hadFocus) this.focus();
  }

  #addTarget({ spot, name }, role) {
    if (!this.#targets.has(spot)) {
      const isMarked = this.#state.new_piece === null && (this.path.length === 0 || role !== "");
      const properties = { class: `target ${role} ${isMarked ? "marked" : ""}`, "data-spot": spot, tabindex: -1 };
      const node = element("g", { ...properties, role: "button", "aria-label": name }, this.layer);
      if (role === "chosen") node.setAttribute("aria-pressed", true);
      this.#outline(spot, "area", node);
      this.#targets.set(spot, node);
    }
    return this.#targets.get(spot);
  }

  #showHint() {
    const hinted = this.#candidates.find((choice) => choice.name === this.#state.hint?.name);
    for (const { spot } of hinted?.stops.slice(this.path.length) ?? []) {
      if (this.#targets.has(spot)) this.#targets.get(spot).classList.add("hinted");
      else this.#outline(spot, "area", element("g", { class: "target hinted", "pointer-events": "none" }, this.layer));
    }
  }

  #showNewPiece(spot) {
    this.newPiece?.replaceChildren();
    if (spot !== null) this.#drawNewPiece(spot, this.newPiece);
  }

  // Returns the piece's node, or null if a click places no piece in this game.
  #drawNewPiece(spot, parent) {
    if (this.#state.new_piece === null) return null;
    const node = group(this.#board.replay.looks[this.#state.new_piece], parent);
    node.setAttribute("transform", `translate(${this.#board.replay.spots[spot]})`);
    return node;
  }

  #spotOf(node) {
    const target = node?.closest("[data-spot]");
    return target ? Number(target.dataset.spot) : null;
  }

  // A touch keeps reporting the element where it began, so the element is found by its place.
  #spotUnder(event) {
    return this.#spotOf(document.elementFromPoint(event.clientX, event.clientY));
  }

  // Takes `spot` as the next one of the move. Any other click begins the move again.
  #choose(spot, wasCarried) {
    const index = this.path.length;
    const isNext = this.#candidates.some((choice) => choice.stops[index].spot === spot);
    if (spot !== null) this.#cursor = spot;
    if (isNext) this.path.push(spot);
    else if (index === 1 && spot !== null && spot !== this.path[0]) this.path = [spot];
    else this.path = [];
    const finished = this.#candidates.find((choice) => choice.stops.length === this.path.length);
    if (finished) {
      if (this.path.length > 1) this.#showPartialMove(wasCarried);
      this.#onPick(finished);
      return this.#drawNewPiece(spot, this.layer)?.classList.add("placed");
    }
    if (index > 1 || this.path.length > 1) this.#showPartialMove(wasCarried);
    this.#drawTargets();
  }

  // Shows the hops that have been picked so far, and animates the last unless it was dragged.
  #showPartialMove(wasCarried) {
    const hops = Math.max(this.path.length - 1, 0);
    const changes = [];
    let seen = 0;
    for (const change of this.#candidates[0].preview) {
      if (movement(change) && ++seen > hops) break;
      changes.push(change);
    }
    this.#playback.load(this.#board, [[...this.#state.before, ...this.#state.latest], changes]);
    this.#playback.step(wasCarried || prefersStillness.matches ? hops : hops - 1);
  }

  #pickUp(event) {
    this.#hasPressPicked = false;
    const spot = this.#spotOf(event.target);
    const isStart = this.path.length <= 1 && this.#choices.some(({ stops }) => stops.length > 1 && stops[0].spot === spot);
    const isCurrent = spot !== null && spot === this.path.at(-1);
    if (event.button !== 0 || !(isStart || isCurrent)) return;
    // The targets are about to be replaced, so the board must receive the rest of the gesture.
    this.svg.setPointerCapture(event.pointerId);
    if (!isCurrent) {
      this.#choose(spot, false);
      this.#hasPressPicked = true;
    }
    const [piece] = movement(this.#candidates[0].preview.find(movement));
    this.#board.held = { piece, at: this.#board.replay.spots[spot] };
  }

  #carry(event) {
    if (!this.#state) return;
    const { held, wasDragged } = this.#board;
    if (event.pointerType === "mouse" && event.buttons === 0) this.#showNewPiece(this.#spotOf(event.target));
    if (!held || !wasDragged) return;
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    held.at = [point.x, point.y];
    this.#playback.draw(0);
  }

  #release(event) {
    if (event.button !== 0 || !this.#state) return;
    const { held, wasDragged } = this.#board;
    const spot = this.#spotUnder(event);
    const isLanding = this.#targets.get(spot)?.classList.contains("landing");
    if (held && wasDragged && isLanding) {
      this.#board.held = null;
      return this.#choose(spot, true);
    }
    this.#dropPiece();
    if (!wasDragged && !this.#hasPressPicked && this.#choices.length > 0) this.#choose(spot, false);
  }

  #dropPiece() {
    if (!this.#board?.held) return;
    this.#board.held = null;
    this.#playback.draw(0);
  }

  #press(event) {
    const spot = this.#spotOf(event.target);
    if (spot === null || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key in ARROWS) this.#moveCursor(spot, ARROWS[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.#choose(spot, false);
    else if (event.key === "Escape") this.#choose(null, false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Moves the keyboard to the nearest target in `direction`.
  #moveCursor(from, [right, down]) {
    const { spots } = this.#board.replay;
    let best = null;
    for (const spot of this.#targets.keys()) {
      const [x, y] = spots[spot].map((at, axis) => at - spots[from][axis]);
      const ahead = x * right + y * down;
      const cost = ahead + SIDEWAYS_PENALTY * Math.abs(x * down - y * right);
      if (ahead > 0.01 && (best === null || cost < best.cost - 0.01)) best = { spot, cost };
    }
    if (best === null) return;
    this.#cursor = best.spot;
    for (const [spot, node] of this.#targets) node.setAttribute("tabindex", spot === best.spot ? 0 : -1);
    this.focus();
    this.#showNewPiece(best.spot);
    this.#board.pan(spots[best.spot].map((at, axis) => at - this.#board.centre[axis]));
  }

  #nearest([x, y], candidates) {
    const distance = (spot) => Math.hypot(this.#board.replay.spots[spot][0] - x, this.#board.replay.spots[spot][1] - y);
    return candidates.reduce((best, spot) => (distance(spot) < distance(best) ? spot : best), candidates[0]);
  }
}
