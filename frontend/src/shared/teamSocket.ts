/** "connected" is ours: whatever was announced while the socket was down has to be read again. */
export type TeamEvent = { topic: string } & Record<string, unknown>;

const REMOVED = 4403;
const MAX_PAUSE_MS = 5000;
// The server pings every 20 s. A socket that died in a laptop's sleep never reports that it closed.
const MAX_SILENCE_MS = 50_000;
const listeners = new Set<(event: TeamEvent) => void>();
let started = false;
let isOpen = false;

function tell(event: TeamEvent) {
  for (const listener of listeners) listener(event);
}

function connect(team: string, pause = 250) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/teams/${team}/`);
  let silence: number | undefined;

  function reconnect() {
    isOpen = false;
    clearTimeout(silence);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    tell({ topic: "disconnected" });
    setTimeout(() => connect(team, Math.min(pause * 2, MAX_PAUSE_MS)), pause);
  }

  function heard() {
    clearTimeout(silence);
    silence = window.setTimeout(reconnect, MAX_SILENCE_MS);
  }

  heard();
  socket.onopen = () => {
    pause = 250;
    isOpen = true;
    tell({ topic: "connected" });
  };
  socket.onmessage = (message) => {
    heard();
    const event = JSON.parse(message.data);
    if (event.topic !== "ping") tell(event);
  };
  socket.onclose = ({ code }) => (code === REMOVED ? leaveTeamPage() : reconnect());
}

export const leaveTeamPage = () => location.assign("/teams/?removed");

/** All of a page's listeners share one socket. Returns the function that stops listening. */
export function listenToTeam(team: string, listener: (event: TeamEvent) => void) {
  if (!started) connect(team);
  started = true;
  listeners.add(listener);
  if (isOpen) listener({ topic: "connected" });
  return () => void listeners.delete(listener);
}
