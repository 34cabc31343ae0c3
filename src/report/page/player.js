// Plays the replays of a report. It knows no game: `scene/replay.rs` defines what it is given.

const part = (name) => document.getElementById(`replay-${name}`);
const replays = JSON.parse(part("data").textContent);
const board = part("board");
const ZOOM_STEP = 1.5;
const MAX_ZOOM = 30;
// After a stall, such as a hidden tab, the replay goes on from where it was.
const MAX_TICK_SECONDS = 0.1;

let replay;
let layers;
// The scene after `frame`: pieces by number, the trail's spots, and the caption.
let scene;
let frame;
// What is left of the frame being animated, and how far its first change has come, from 0 to 1.
let pending = [];
let progress = 0;
let playing = false;
let lastTick = null;
let view;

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
    element("rect", { x, y, width, height, ...style }, parent);
  } else if (shape.circle) {
    const [cx, cy, r] = shape.circle;
    element("circle", { cx, cy, r, ...style }, parent);
  } else if (shape.text) {
    // Browsers lay out tiny fonts badly, so text is set large and scaled down.
    const [[x, y, height], text] = shape.text;
    const scale = height / 100;
    const place = { transform: `translate(${x} ${y}) scale(${scale})`, "font-size": 100, dy: 35 };
    const outline = { "stroke-width": strokeWidth && strokeWidth / scale, "paint-order": "stroke" };
    element("text", { ...style, ...place, ...outline, "text-anchor": "middle" }, parent).textContent = text;
  } else {
    element("path", { d: shape.path, ...style }, parent);
  }
}

function group(shapes, parent) {
  const made = element("g", { "stroke-linecap": "round", "stroke-linejoin": "round" }, parent);
  for (const shape of shapes) drawShape(shape, made);
  return made;
}

function addOverlay(overlay) {
  const layer = group(overlay.shapes, board);
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: overlay.shown });
  box.onchange = () => layer.setAttribute("display", box.checked ? "inline" : "none");
  box.onchange();
  part("overlays").appendChild(document.createElement("label")).append(box, ` ${overlay.name}`);
}

function load(index) {
  replay = replays[index];
  board.replaceChildren();
  board.style.aspectRatio = replay.size.join(" / ");
  part("overlays").replaceChildren();
  group(replay.board, board);
  replay.overlays.forEach(addOverlay);
  const line = { fill: "none", stroke: replay.trail?.colour, "stroke-width": replay.trail?.width };
  layers = {
    trail: element("path", line, group([], board)),
    pieces: group([], board),
    head: group(replay.looks[replay.trail?.head] ?? [], board),
    drawn: new Map(),
  };
  part("slider").max = lastFrame();
  part("moment").hidden = !replay.moment;
  part("moment").textContent = replay.moment?.label ?? "";
  view = { zoom: 1, centre: replay.size.map((side) => side / 2) };
  seek(0);
}

const lastFrame = () => Math.max(replay.frames.length - 1, 0);
const movement = (change) => change?.hop ?? change?.slide;

function apply(change) {
  const moved = movement(change);
  if (typeof change === "number") {
    scene.trail.push(change);
    scene.focus = change;
  } else if (change.place) {
    const [piece, look, spot] = change.place;
    scene.pieces.set(piece, { look, spot });
    scene.focus = spot;
  } else if (moved) {
    scene.pieces.get(moved[0]).spot = scene.focus = moved[1];
  } else if ("remove" in change) {
    scene.pieces.delete(change.remove);
  } else if ("length" in change) {
    scene.length = change.length;
  } else {
    scene.caption = change.say;
  }
}

function seek(target) {
  frame = Math.min(Math.max(target, 0), lastFrame());
  scene = { pieces: new Map(), trail: [], length: 1, caption: "", focus: null };
  for (const changes of replay.frames.slice(0, frame + 1)) changes.forEach(apply);
  [pending, progress, playing] = [[], 0, false];
  render();
}

// Where the piece now moving is. A hop rises and falls along a parabola.
function inFlight() {
  const moved = movement(pending[0]);
  if (!moved) return null;
  const [from, to] = [scene.pieces.get(moved[0]).spot, moved[1]].map((spot) => replay.spots[spot]);
  const [x, y] = from.map((start, axis) => start + (to[axis] - start) * progress);
  const height = pending[0].hop ? 0.45 * Math.hypot(to[0] - from[0], to[1] - from[1]) : 0;
  return { piece: moved[0], ground: [x, y], at: [x, y - 4 * height * progress * (1 - progress)] };
}

// Just above the piece numbered before it, so that the shapes of a picture keep their order.
function drawPiece(piece, look) {
  const node = group(replay.looks[look], layers.pieces);
  if (piece === 0) layers.pieces.prepend(node);
  else layers.drawn.get(piece - 1)?.node.after(node);
  return node;
}

function renderPieces(flight) {
  for (const [piece, drawn] of layers.drawn) {
    if (scene.pieces.get(piece)?.look !== drawn.look) {
      drawn.node.remove();
      layers.drawn.delete(piece);
    }
  }
  for (const [piece, { look, spot }] of scene.pieces) {
    if (!layers.drawn.has(piece)) layers.drawn.set(piece, { look, node: drawPiece(piece, look) });
    const { node } = layers.drawn.get(piece);
    const isFlying = flight?.piece === piece;
    node.setAttribute("transform", `translate(${isFlying ? flight.at : replay.spots[spot]})`);
    if (isFlying && node.nextSibling) layers.pieces.append(node);
  }
}

function renderTrail() {
  const points = scene.trail.slice(-scene.length).map((spot) => replay.spots[spot]);
  if (points.length === 0) return;
  layers.trail.setAttribute("d", `M${points[0]} ${points.join(" ")}`);
  layers.head.setAttribute("transform", `translate(${points.at(-1)})`);
}

function renderView() {
  const size = replay.size.map((side) => side / view.zoom);
  view.centre = view.centre.map((at, axis) =>
    Math.min(Math.max(at, size[axis] / 2), replay.size[axis] - size[axis] / 2),
  );
  board.setAttribute("viewBox", [...view.centre.map((at, axis) => at - size[axis] / 2), ...size].join(" "));
  board.classList.toggle("zoomed", view.zoom > 1);
  part("zoom-out").disabled = view.zoom === 1;
}

// `pull` is how far the view moves toward the action, from 0 to 1.
function render(pull = 1) {
  const flight = inFlight();
  renderPieces(flight);
  renderTrail();
  const focus = flight?.ground ?? replay.spots[scene.focus] ?? view.centre;
  view.centre = view.centre.map((at, axis) => at + (focus[axis] - at) * pull);
  renderView();
  part("caption").textContent = scene.caption;
  part("slider").value = frame;
  part("count").value = `${frame} / ${lastFrame()}`;
  part("play").textContent = playing ? "Pause" : "Play";
  part("back").disabled = frame === 0;
  part("step").disabled = frame === lastFrame();
}

// Applies the pending changes up to the next one that takes time.
function settle() {
  while (pending.length > 0 && !movement(pending[0])) apply(pending.shift());
}

function beginFrame() {
  pending = [...replay.frames[++frame]];
  settle();
}

function tick(now) {
  const seconds = Math.min((now - lastTick) / 1000, MAX_TICK_SECONDS);
  lastTick = now;
  progress += Math.max(seconds, 0) * (replay.pace || 1) * part("speed").value;
  while (progress >= 1) {
    progress -= 1;
    if (pending.length > 0) apply(pending.shift());
    settle();
    if (pending.length === 0 && playing && frame < lastFrame()) beginFrame();
  }
  if (pending.length === 0 && frame === lastFrame()) playing = false;
  render(Math.min(6 * seconds, 1));
  if (playing || pending.length > 0) requestAnimationFrame(tick);
  else lastTick = null;
}

function animate() {
  render(0);
  if (lastTick !== null) return;
  lastTick = performance.now();
  requestAnimationFrame(tick);
}

function zoom(factor) {
  view.zoom = Math.min(Math.max(view.zoom * factor, 1), MAX_ZOOM);
  if (view.zoom < 1.01) view.zoom = 1;
  render();
}

part("play").onclick = () => {
  if (!playing && frame === lastFrame()) seek(0);
  playing = !playing;
  animate();
};
part("step").onclick = () => {
  pending.forEach(apply);
  [progress, playing] = [0, false];
  beginFrame();
  if (pending.length > 0) animate();
  else render();
};
part("back").onclick = () => seek(frame - 1);
part("slider").oninput = () => seek(Number(part("slider").value));
part("moment").onclick = () => seek(replay.moment.frame);
part("zoom-in").onclick = () => zoom(ZOOM_STEP);
part("zoom-out").onclick = () => zoom(1 / ZOOM_STEP);
board.onpointermove = (event) => {
  if (event.buttons !== 1) return;
  const pixels = board.getScreenCTM().a;
  view.centre = [view.centre[0] - event.movementX / pixels, view.centre[1] - event.movementY / pixels];
  renderView();
};
part("choice").append(...replays.map((each, index) => new Option(each.label, index)));
part("choice").onchange = () => load(part("choice").value);
load(0);
