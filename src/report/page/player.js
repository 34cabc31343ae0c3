// Works the controls of a page's replays, which the `Playback` of playback.js animates.

const part = (name) => document.getElementById(`replay-${name}`);
const replays = JSON.parse(part("data").textContent);
// One of the longest few captions takes the most lines.
const SPACERS = 8;

const playback = new Playback(updateControls);

function load(index) {
  const replay = replays[index];
  part("slider").max = Math.max(replay.frames.length - 1, 0);
  playback.load(new Board(part("board"), replay), replay.frames);
  part("choice").value = index;
  part("title").textContent = replay.label;
  part("overlays").replaceChildren(...playback.board.overlayBoxes());
  part("moment").hidden = !replay.moment;
  part("moment").textContent = replay.moment?.label ?? "";
  offerRecord(replay.transcript, index);
  reserveRoom(replay);
}

// Some viewers, such as HexGui, read only the first game of a file, so each game has its own.
function offerRecord(transcript, index) {
  const link = part("record");
  link.hidden = !transcript;
  if (!transcript) return;
  link.textContent = `Save as ${transcript.extension.toUpperCase()}`;
  link.download = `game-${index + 1}.${transcript.extension}`;
  link.href = `data:application/octet-stream,${encodeURIComponent(`${transcript.text.trimEnd()}\n`)}`;
}

// Text that changes gets the room of its longest form, so that no control moves under a finger.
function reserveRoom(replay) {
  const captions = replay.frames.flat().flatMap((change) => change.say ?? []);
  const longest = captions.sort((a, b) => b.length - a.length).slice(0, SPACERS);
  part("spacers").replaceChildren(...longest.map((textContent) => make("p", { textContent })));
  part("count").style.width = `${2 * String(playback.lastFrame).length + 2}ch`;
}

function updateControls() {
  const { frame, lastFrame } = playback;
  part("caption").textContent = playback.scene.caption;
  part("slider").value = frame;
  part("count").value = `${frame} / ${lastFrame}`;
  part("play").textContent = playback.isPlaying ? "Pause" : "Play";
  // A button that is truly disabled loses the keyboard's focus.
  part("back").ariaDisabled = frame === 0;
  part("step").ariaDisabled = frame === lastFrame;
  part("zoom-out").ariaDisabled = playback.board.zoom === 1;
}

function stepBack() {
  playback.seek(playback.frame - 1);
}

// Whether the focused control has a use of its own for the key.
function belongsToControl({ key, target }) {
  if (target.matches("select")) return true;
  if (target.matches("[type=range]")) return key in ARROWS;
  return key === " " && target.matches("button, input");
}

// Handles a key that is pressed anywhere in the player.
function press(event) {
  const { key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || belongsToControl(event)) return;
  if (key in ARROWS && playback.board.zoom > 1) playback.board.nudge(ARROWS[key]);
  else if (key in ZOOM_KEYS) playback.zoom(ZOOM_KEYS[key]);
  else if (key === "ArrowLeft") stepBack();
  else if (key === "ArrowRight") playback.step();
  else if (key === " ") playback.playOrPause();
  else return;
  event.preventDefault();
}

// The choice is kept in the history, so that Back and Reload return to the same game.
function rememberChoice() {
  history.replaceState({ game: part("choice").selectedIndex }, "");
}

part("play").onclick = () => playback.playOrPause();
part("step").onclick = () => playback.step();
part("back").onclick = stepBack;
part("slider").oninput = () => playback.seek(Number(part("slider").value));
part("speed").onchange = () => (playback.speed = Number(part("speed").value));
part("moment").onclick = () => playback.seek(playback.board.replay.moment.frame);
part("zoom-in").onclick = () => playback.zoom(ZOOM_STEP);
part("zoom-out").onclick = () => playback.zoom(1 / ZOOM_STEP);
part("player").onkeydown = press;
part("choice").onchange = () => {
  rememberChoice();
  load(part("choice").selectedIndex);
};
// A link within the page makes an entry in the history that has no choice yet.
addEventListener("popstate", rememberChoice);
addEventListener("hashchange", rememberChoice);
part("choice").append(...replays.map((each, index) => new Option(each.label, index)));
load(replays[history.state?.game] ? Number(history.state.game) : 0);
