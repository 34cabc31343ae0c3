// Talks to ludometer: follows the game's state, and sends the person's actions.

const RETRY_MILLISECONDS = 1000;

class Connection {
  // The picture of the board, as a replay with no frames, or null if the game has none.
  board = null;
  state = null;
  #boardId = "";
  // The version of `state`. While it is empty, ludometer answers without waiting for a change.
  #version = "";
  // Actions are sent one after another, so that two quick keys arrive in order.
  #sending = Promise.resolve();
  #waiting = null;

  constructor() {
    document.addEventListener("visibilitychange", () => this.#waiting?.abort());
  }

  // Calls `onState` with each new state, and `onLink` with whether ludometer can be reached.
  async follow(onState, onLink) {
    for (;;) {
      this.#waiting = new AbortController();
      const { signal } = this.#waiting;
      // A browser allows a server only six connections, so a hidden tab does not hold one open.
      if (document.hidden && this.state !== null) {
        await new Promise((resolve) => signal.addEventListener("abort", resolve));
        continue;
      }
      const isReached = await this.#fetchNextState(signal).then(() => true, () => false);
      if (isReached) {
        onLink(true);
        onState();
      } else if (!signal.aborted) {
        onLink(false);
        this.#version = "";
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
  }

  // Resolves to null if the action is accepted, and otherwise to the reason why not.
  send(action) {
    const { game, step } = this.state.offer;
    const request = { method: "POST", body: JSON.stringify({ game, step, ...action }), keepalive: true };
    this.#sending = this.#sending
      .then(() => fetch("action", request))
      .then(async (response) => ({ isAccepted: response.ok, reason: await response.text() }))
      .then(({ isAccepted, reason }) => (isAccepted ? null : reason))
      .catch(() => "ludometer did not answer.");
    return this.#sending;
  }

  async #fetchNextState(signal) {
    const response = await fetch(`state?version=${this.#version}&board=${this.#boardId}`, { signal });
    const { version, board_id: boardId, board, state } = await response.json();
    if (boardId !== this.#boardId) this.board = board;
    this.#boardId = boardId;
    this.#version = version;
    this.state = state;
  }
}
