// Shows the state that ludometer sends, and works the page's controls. Every name and sentence from
// the game is set as text, never as HTML.

const part = (id) => document.getElementById(id);
const show = (id, isShown) => part(id).toggleAttribute("hidden", !isShown);
// A button that is truly disabled loses the keyboard's focus.
const enable = (id, isEnabled) => part(id).setAttribute("aria-disabled", !isEnabled);
const STEERING_KEYS = {
  ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left", w: "up", d: "right", s: "down", a: "left",
};
// A swipe on the board steers once it is this long.
const MIN_SWIPE_PIXELS = 24;

const connection = new Connection();
const playback = new Playback(showResultOnceStill);
const picker = new MovePicker(part("board"), playback, sendMove);

// The state on the page, and whether its players and status have been shown yet.
let state = null;
let isResultShown = false;
// The choice that has been sent and not yet seen in a state.
let sentMove = null;
// A line that answers the latest action, until the position changes.
let reply = "";
// Whether the keyboard was on a move, so that it returns to one when the person next has any, and
// the name of the move if it was on a button.
let lastFocus = null;

// Setting text that has not changed would have a screen reader say it again.
function setText(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

function update() {
  const previous = state;
  state = connection.state;
  const isNewPosition = previous?.offer.step !== state.offer.step;
  show("game", true);
  noteFocus();
  if (isNewPosition) {
    // The picker is already animating the person's own move, and that is not begun again.
    const isPreviewed = sentMove?.preview.length > 0 && JSON.stringify(sentMove.preview) === JSON.stringify(state.latest);
    sentMove = null;
    reply = "";
    if (!isPreviewed) showPosition(previous !== null);
    showLog();
  }
  playback.speed = state.speed;
  isResultShown = false;
  showResultOnceStill();
  showChoices(!isNewPosition);
  showControls();
  // Setting the menu at every state would disturb someone who is choosing from it.
  if (previous?.speed_index !== state.speed_index) part("speed").selectedIndex = state.speed_index;
  if (previous === null || previous.offer.game !== state.offer.game) showGame();
  restoreFocus();
}

// The parts that stay the same throughout a game.
function showGame() {
  document.title = `${state.title} · ludometer`;
  setText("title", state.title);
  setText("seed", `To play this game again, add --seed ${state.seed} to the command.`);
  setText("help", state.help);
  setText("keys", `${keysHelp()} N starts a new game.`);
  lastFocus = state.has_person ? { moveName: null } : null;
}

function keysHelp() {
  const zoom = "+ and − zoom, and a drag or Shift with an arrow moves the view.";
  if (state.is_real_time && state.has_person) return "The arrows, W A S D or a swipe steer. Space pauses, and + and − change the speed.";
  if (state.is_real_time) return "Space pauses, and + and − change the speed.";
  if (!state.has_person) return `Space pauses. ${zoom}`;
  const commands = state.offer.record ? "U undoes, and H gives a hint. " : "";
  return `On the board, the arrows choose, Enter picks and Esc puts a piece back. ${commands}${zoom}`;
}

function showPosition(isAnimated) {
  const picture = connection.board;
  show("board", picture !== null);
  show("zoom", picture !== null && !state.is_real_time);
  show("text", Boolean(state.text));
  setText("text", state.text ?? "");
  if (picture === null) return;
  if (playback.board?.replay !== picture) drawBoard(picture);
  playback.load(playback.board, [state.before, state.latest]);
  playback.step(isAnimated && !prefersStillness.matches ? 0 : state.latest.length);
}

function drawBoard(picture) {
  const old = playback.board;
  playback.board = new Board(part("board"), picture);
  // A game that draws each position afresh keeps its zoom.
  if (String(old?.replay.size) === String(picture.size)) Object.assign(playback.board, { zoom: old.zoom, centre: old.centre });
  // Boards are drawn for light paper, in either theme.
  const [width, height] = picture.size;
  part("board").prepend(element("rect", { class: "paper", width, height }, part("board")));
  picker.attach();
}

// What a move led to is shown only once its pieces have landed.
function showResultOnceStill() {
  if (playback.board) enable("zoom-out", playback.board.zoom > 1);
  if (isResultShown || playback.isMoving) return;
  isResultShown = true;
  setText("status", statusLine());
  part("news").classList.toggle("over", state.is_over);
  part("players").replaceChildren(...state.players.map(playerCard));
  show("chances-note", state.chances_note !== null);
  setText("chances-note", state.chances_note ?? "");
}

function statusLine() {
  if (state.is_over) return state.status;
  if (state.is_halted) return "The game has stopped";
  if (!state.is_paused) return state.status;
  return state.is_real_time ? `${state.status}, paused` : "Paused";
}

function playerCard(player) {
  const card = make("li");
  card.setAttribute("aria-current", player.is_active);
  const who = make("span", { className: "who" });
  who.append(make("b", { textContent: player.side }), " ", make("span", { className: "name", textContent: player.name }));
  for (const textContent of player.facts) who.append(" ", make("span", { className: "fact", textContent }));
  if (player.colour) card.appendChild(make("span", { className: "swatch" })).style.background = player.colour;
  card.append(who);
  if (player.chance !== null) {
    card.append(make("span", { className: "chance", textContent: percentage(player.chance) }));
    const bar = card.appendChild(make("span", { className: "bar" }));
    Object.assign(bar.style, { background: player.colour, width: `calc((100% - 20px) * ${player.chance})` });
  }
  return card;
}

// A chance that is not certain is never rounded to 0% or 100%.
function percentage(chance) {
  if (chance > 0 && chance < 0.001) return "< 0.1%";
  if (chance > 0.999 && chance < 1) return "> 99.9%";
  return `${(100 * chance).toFixed(1)}%`;
}

// Only the lines that differ are replaced, so that a screen reader says just the new ones.
function showLog() {
  const list = part("log");
  show("history", !state.is_real_time);
  while (list.start <= state.log_offset && list.firstChild) {
    list.firstChild.remove();
    list.start += 1;
  }
  list.start = state.log_offset + 1;
  let same = 0;
  while (same < state.log.length && list.children[same]?.textContent === state.log[same]) same += 1;
  while (list.children.length > same) list.lastChild.remove();
  list.append(...state.log.slice(same).map((textContent) => make("li", { textContent })));
  part("log-box").scrollTop = list.scrollHeight;
}

function showChoices(keepsPath) {
  const choices = sentMove || state.is_finding_hint ? [] : state.choices;
  if (connection.board !== null) picker.offer(state, choices, keepsPath);
  const buttons = choices.filter((choice) => choice.button !== null).map(moveButton);
  // The buttons of a game that is played by buttons stay in place while others move, so that the
  // page does not jump.
  const old = [...part("moves").children];
  const keepsOld = choices.length === 0 && !state.is_over && old.every((button) => button.dataset.stays === "true");
  if (keepsOld) old.forEach((button) => button.setAttribute("aria-disabled", true));
  else part("moves").replaceChildren(...buttons);
}

function moveButton(choice) {
  const button = make("button", { textContent: choice.button, name: choice.name });
  button.dataset.stays = state.choices.every((each) => each.stops.length === 0);
  button.classList.toggle("hinted", choice.name === state.hint?.name);
  button.onclick = () => {
    if (!button.hasAttribute("aria-disabled")) sendMove(choice);
  };
  return button;
}

function showControls() {
  const { offer } = state;
  show("problem", state.problem !== null);
  setText("problem", state.problem ?? "");
  showInset();
  showNotice();
  show("pad", state.is_real_time && state.has_person);
  if (state.is_real_time) part("board").classList.toggle("takes-drags", offer.steer);
  show("match-controls", offer.record && state.has_person);
  for (const action of ["undo", "hint", "resign"]) enable(action, offer[action] && !state.is_finding_hint);
  // A person in a game of two sides has no wait that is worth a control.
  show("time-controls", !(offer.record && state.has_person));
  show("pause", state.is_real_time || !state.has_person);
  show("step", !state.has_person);
  enable("pause", offer.pause);
  enable("step", offer.pause);
  setText("pause", state.is_paused ? "Resume" : "Pause");
  if (part("speed").length === 0) part("speed").append(...state.speed_names.map((name) => new Option(name)));
  show("swap-sides", offer.swap_sides);
  show("record", offer.record);
  part("new-game").classList.toggle("primary", state.is_over || state.is_halted);
}

function showInset() {
  show("inset", state.inset !== null);
  part("inset").replaceChildren();
  if (state.inset === null) return;
  group(state.inset.shapes, part("inset"));
  part("inset").setAttribute("aria-label", state.inset.description);
}

function showNotice() {
  const hint = state.is_finding_hint ? "Finding a hint…" : state.hint && `Hint: ${state.hint.text}`;
  setText("notice", reply || hint || state.detail);
}

// Notes whether the keyboard is on a move, which the next position will take away.
function noteFocus() {
  const focused = document.activeElement;
  if (focused.closest("#board, #moves")) lastFocus = { moveName: focused.name ?? null };
}

// Returns the keyboard to a move, unless the person has taken it to another control.
function restoreFocus() {
  const focused = document.activeElement;
  if (lastFocus === null || !focused.matches("body, #status, #new-game, #swap-sides, #moves button")) return;
  const buttons = [...part("moves").querySelectorAll("button:not([aria-disabled])")];
  const sameButton = buttons.find((button) => button.name === lastFocus.moveName);
  if (state.is_over || state.is_real_time) part("status").focus({ preventScroll: true });
  else if (picker.canPick && !sameButton) picker.focus();
  else if (buttons.length > 0) (sameButton ?? buttons[0]).focus({ preventScroll: true });
  else return;
  lastFocus = null;
}

async function send(action) {
  const refusal = await connection.send(action);
  if (refusal !== null) {
    reply = refusal;
    showNotice();
  }
  return refusal === null;
}

async function sendMove(choice) {
  noteFocus();
  sentMove = choice;
  showChoices(false);
  const isAccepted = await send({ action: "move", name: choice.name });
  if (!isAccepted && sentMove === choice) {
    sentMove = null;
    showPosition(false);
    showChoices(false);
  }
}

// Sends an action that has to wait if an agent is thinking, and says so meanwhile.
async function sendPatiently(action) {
  const { step } = state.offer;
  const isThinking = !state.is_over && !state.is_halted && !state.is_real_time && state.choices.length === 0;
  if ((await send(action)) && isThinking && state.offer.step === step) {
    reply = "That will be done once the agent has moved.";
    showNotice();
  }
}

// Asks before an action that ends a game in which a person has something to lose.
function confirmThen(question, answer, action) {
  const hasStake = state.has_person && !state.is_over && !state.is_halted && state.log.length > 1;
  if (!hasStake) return sendPatiently(action);
  setText("confirm-question", question);
  setText("confirm-yes", answer);
  part("confirm-yes").onclick = () => {
    part("confirm").close();
    sendPatiently(action);
  };
  part("confirm").showModal();
}

function startNewGame(swapsSides) {
  confirmThen("Give up this game and start a new one?", "New game", { action: "new_game", swaps_sides: swapsSides });
}

function sendIfOffered(action) {
  if (state.offer[action] && !state.is_finding_hint) sendPatiently({ action });
}

function setPaused(isPaused) {
  if (state?.offer.pause) send({ action: "pause", is_paused: isPaused });
}

function setSpeed(index) {
  send({ action: "speed", index: Math.max(index, 0) });
}

function steer(direction) {
  if (state.offer.steer) send({ action: "steer", direction });
}

// Handles a key that no control has used.
function press(event) {
  const { target } = event;
  if (!state || event.altKey || event.ctrlKey || event.metaKey || target.closest("select, dialog")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isScrolling = target.matches("#log-box, #text");
  if (state.offer.steer && key in STEERING_KEYS) steer(STEERING_KEYS[key]);
  else if (key === " " && state.offer.pause && !target.matches("button, summary")) setPaused(!state.is_paused);
  else if (key in ZOOM_KEYS && state.is_real_time) setSpeed(state.speed_index + (key === "-" ? -1 : 1));
  else if (key in ZOOM_KEYS && playback.board) playback.zoom(ZOOM_KEYS[key]);
  else if (key in ARROWS && playback.board?.zoom > 1 && !isScrolling) playback.board.nudge(ARROWS[key]);
  else if (key in ARROWS && !isScrolling && picker.canPick) picker.focus();
  else if (key === "u") sendIfOffered("undo");
  else if (key === "h") sendIfOffered("hint");
  else if (key === "n") startNewGame(false);
  else return;
  event.preventDefault();
}

let swipeStart = null;

function swipe(event) {
  if (!state.offer.steer || swipeStart === null || event.buttons !== 1) return;
  const [x, y] = [event.clientX - swipeStart.clientX, event.clientY - swipeStart.clientY];
  if (Math.hypot(x, y) < MIN_SWIPE_PIXELS) return;
  swipeStart = event;
  if (Math.abs(x) > Math.abs(y)) steer(x > 0 ? "right" : "left");
  else steer(y > 0 ? "down" : "up");
}

// Ctrl with the wheel is also what a pinch on a touchpad sends.
function zoomByWheel(event) {
  if (!event.ctrlKey || state.is_real_time) return;
  event.preventDefault();
  playback.zoom(clamp(Math.exp(-event.deltaY / 100), 1 / ZOOM_STEP, ZOOM_STEP));
}

// A person's game in real time does not run on while they are elsewhere.
function pauseIfSteering() {
  if (state?.offer.steer && !state.is_paused) setPaused(true);
}

for (const action of ["undo", "hint", "resign"]) part(action).onclick = () => sendIfOffered(action);
for (const button of part("pad").children) {
  // A press acts sooner than a click. A click with no pointer comes from the keyboard.
  button.onpointerdown = () => steer(button.dataset.direction);
  button.onclick = (event) => {
    if (event.detail === 0) steer(button.dataset.direction);
  };
}
part("new-game").onclick = () => startNewGame(false);
part("swap-sides").onclick = () => startNewGame(true);
part("confirm-no").onclick = () => part("confirm").close();
part("pause").onclick = () => setPaused(!state.is_paused);
part("step").onclick = () => {
  if (state.offer.pause) send({ action: "step" });
};
part("speed").onchange = () => setSpeed(part("speed").selectedIndex);
part("zoom-in").onclick = () => playback.zoom(ZOOM_STEP);
part("zoom-out").onclick = () => playback.zoom(1 / ZOOM_STEP);
part("board").addEventListener("wheel", zoomByWheel, { passive: false });
part("board").addEventListener("pointerdown", (event) => (swipeStart = event));
part("board").addEventListener("pointermove", swipe);
document.addEventListener("keydown", press);
// The script moves the focus about the board, and only someone who uses keys needs to see where.
addEventListener("keydown", () => document.body.classList.add("by-keyboard"), { capture: true });
addEventListener("pointerdown", () => document.body.classList.remove("by-keyboard"), { capture: true });
addEventListener("blur", pauseIfSteering);
addEventListener("pagehide", pauseIfSteering);
connection.follow(update, (isReachable) => show("offline", !isReachable));
