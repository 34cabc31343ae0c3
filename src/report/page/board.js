// Draws a game on an SVG element, for replays and for play in the browser. It knows no game:
// `scene/replay.rs` defines what it is given.

const MAX_ZOOM = 30;
const ZOOM_STEP = 1.5;
const ZOOM_KEYS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// The share of the view that one press of an arrow key pans by.
const PAN_STEP = 0.15;
// A pointer that moves less than this is clicking, not dragging.
const MIN_DRAG_PIXELS = 5;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function element(tag, attributes, parent) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, value);
  }
  return parent.appendChild(made);
}

function drawShape(shape, parent) {
  const [stroke, strokeWidth] = shape.stroke ?? [];
  const style = { fill: shape.fill ?? "none", stroke, "stroke-width": strokeWidth, opacity: shape.opacity };
  if (shape.rect) {
    const [x, y, width, height] = shape.rect;
    return element("rect", { x, y, width, height, ...style }, parent);
  }
  if (shape.circle) {
    const [cx, cy, r] = shape.circle;
    return element("circle", { cx, cy, r, ...style }, parent);
  }
  if (shape.text) {
    // Browsers lay out tiny fonts badly, so text is set large and scaled down.
    const [[x, y, height], text] = shape.text;
    const scale = height / 100;
    const place = { transform: `translate(${x} ${y}) scale(${scale})`, "font-size": 100, dy: 35 };
    const outline = { "stroke-width": strokeWidth && strokeWidth / scale, "paint-order": "stroke" };
    const node = element("text", { ...style, ...place, ...outline, "text-anchor": "middle" }, parent);
    return Object.assign(node, { textContent: text });
  }
  return element("path", { d: shape.path, ...style }, parent);
}

function group(shapes, parent) {
  const made = element("g", { "stroke-linecap": "round", "stroke-linejoin": "round" }, parent);
  for (const shape of shapes) drawShape(shape, made);
  return made;
}

const movement = (change) => change?.hop ?? change?.slide;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

// What stands on the board after some changes.
class Scene {
  pieces = new Map();
  trail = [];
  length = 1;
  caption = "";
  // The spot where something last happened.
  focus = null;

  apply(change) {
    const moved = movement(change);
    if (typeof change === "number") {
      this.trail.push(change);
      this.focus = change;
    } else if (change.place) {
      const [piece, look, spot] = change.place;
      this.pieces.set(piece, { look, spot });
      this.focus = spot;
    } else if (moved) {
      this.pieces.get(moved[0]).spot = this.focus = moved[1];
    } else if ("remove" in change) {
      this.pieces.delete(change.remove);
    } else if ("length" in change) {
      this.length = change.length;
    } else {
      this.caption = change.say;
    }
  }
}

class Board {
  zoom = 1;
  // Whether a zoomed view follows the action. Panning turns this off, and the next move turns it on.
  isFollowing = true;
  // Whether the pointer's latest press was a drag.
  wasDragged = false;
  // A piece that the pointer holds, as `{ piece, at }`. The view does not pan meanwhile.
  held = null;
  // The node and the look of each piece.
  #drawn = new Map();
  #lastPointer = null;

  constructor(svg, replay) {
    Object.assign(this, { svg, replay, centre: replay.size.map((side) => side / 2) });
    svg.replaceChildren();
    svg.style.aspectRatio = replay.size.join(" / ");
    group(replay.board, svg);
    this.overlays = replay.overlays.map((overlay) => group(overlay.shapes, svg));
    const line = { fill: "none", stroke: replay.trail?.colour, "stroke-width": replay.trail?.width };
    this.trail = element("path", line, group([], svg));
    this.pieces = group([], svg);
    this.head = group(replay.looks[replay.trail?.head] ?? [], svg);
    svg.onpointerdown = (event) => this.#press(event);
    svg.onpointermove = (event) => this.#drag(event);
  }

  // Draws `scene`, with the movement `change` at `progress`, from 0 to 1. A view that follows the
  // action moves the share `pull` of the way towards it.
  show(scene, change, progress, pull) {
    const flight = movement(change) && this.#flight(scene, change, progress);
    this.#showPieces(scene, flight ?? this.held);
    this.#showTrail(scene);
    const focus = flight?.ground ?? this.replay.spots[scene.focus] ?? this.centre;
    this.#shift(focus.map((at, axis) => (this.isFollowing ? (at - this.centre[axis]) * pull : 0)));
  }

  // A check box for each overlay, which shows or hides it.
  overlayBoxes() {
    return this.replay.overlays.map((overlay, index) => {
      const box = make("input", { type: "checkbox", checked: overlay.shown, autocomplete: "off" });
      box.onchange = () => this.overlays[index].setAttribute("display", box.checked ? "inline" : "none");
      box.onchange();
      const label = make("label");
      label.append(box, ` ${overlay.name}`);
      return label;
    });
  }

  magnify(factor) {
    const zoom = Math.min(this.zoom * factor, MAX_ZOOM);
    this.zoom = zoom < 1.01 ? 1 : zoom;
    if (this.zoom === 1) this.isFollowing = true;
  }

  get view() {
    return this.replay.size.map((side) => side / this.zoom);
  }

  // Moves the view at the user's wish, by a shift in the board's own units.
  pan(shift) {
    if (this.zoom > 1) this.isFollowing = false;
    this.#shift(shift);
  }

  // Pans one step in the direction of one of the `ARROWS`.
  nudge(direction) {
    this.pan(direction.map((sign, axis) => sign * PAN_STEP * this.view[axis]));
  }

  #press(event) {
    this.wasDragged = false;
    this.#lastPointer = [event.clientX, event.clientY];
  }

  #drag(event) {
    if (event.buttons !== 1 || !event.isPrimary || !this.#lastPointer) return;
    const pointer = [event.clientX, event.clientY];
    const moved = pointer.map((at, axis) => at - this.#lastPointer[axis]);
    if (!this.wasDragged && Math.hypot(...moved) < MIN_DRAG_PIXELS) return;
    this.wasDragged = true;
    this.#lastPointer = pointer;
    const pixelsPerUnit = this.svg.getScreenCTM().a;
    if (!this.held) this.pan(moved.map((pixels) => -pixels / pixelsPerUnit));
  }

  #shift(shift) {
    const halves = this.view.map((side) => side / 2);
    this.centre = halves.map((half, axis) =>
      clamp(this.centre[axis] + shift[axis], half, this.replay.size[axis] - half),
    );
    const corner = halves.map((half, axis) => this.centre[axis] - half);
    this.svg.setAttribute("viewBox", [...corner, ...this.view].join(" "));
    this.svg.classList.toggle("zoomed", this.zoom > 1);
  }

  // A hop rises and falls along a parabola.
  #flight(scene, change, progress) {
    const [piece, spot] = movement(change);
    const [from, to] = [scene.pieces.get(piece).spot, spot].map((each) => this.replay.spots[each]);
    const [x, y] = from.map((start, axis) => start + (to[axis] - start) * progress);
    const height = change.hop ? 0.45 * Math.hypot(to[0] - from[0], to[1] - from[1]) : 0;
    return { piece, ground: [x, y], at: [x, y - 4 * height * progress * (1 - progress)] };
  }

  #showPieces(scene, flight) {
    for (const [piece, { look, node }] of this.#drawn) {
      if (scene.pieces.get(piece)?.look !== look) {
        node.remove();
        this.#drawn.delete(piece);
      }
    }
    for (const [piece, { look, spot }] of scene.pieces) {
      const { node } = this.#drawn.get(piece) ?? this.#addPiece(piece, look);
      const isFlying = flight?.piece === piece;
      node.setAttribute("transform", `translate(${isFlying ? flight.at : this.replay.spots[spot]})`);
      if (isFlying && node.nextSibling) this.pieces.append(node);
    }
  }

  // Just above the piece numbered before it, so that the shapes of a picture keep their order.
  #addPiece(piece, look) {
    const node = group(this.replay.looks[look], this.pieces);
    if (piece === 0) this.pieces.prepend(node);
    else this.#drawn.get(piece - 1)?.node.after(node);
    return this.#drawn.set(piece, { look, node }).get(piece);
  }

  #showTrail(scene) {
    const points = scene.trail.slice(-scene.length).map((spot) => this.replay.spots[spot]);
    if (points.length === 0) return;
    this.trail.setAttribute("d", `M${points[0]} ${points.join(" ")}`);
    this.head.setAttribute("transform", `translate(${points.at(-1)})`);
  }
}
