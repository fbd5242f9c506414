import { useEffect, useEffectEvent } from "react";

/** "connected" is ours: whatever was announced while the socket was down has to be read again. */
export type TeamEvent = { topic: string } & Record<string, unknown>;

const REMOVED = 4403;
const MAX_PAUSE_MS = 5000;
const listeners = new Set<(event: TeamEvent) => void>();
let started = false;

function connect(team: string, pause = 250) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/teams/${team}/`);
  const tell = (event: TeamEvent) => {
    for (const listener of listeners) listener(event);
  };
  socket.onopen = () => {
    pause = 250;
    tell({ topic: "connected" });
  };
  socket.onmessage = (message) => tell(JSON.parse(message.data));
  socket.onclose = ({ code }) => {
    if (code === REMOVED) location.assign("/");
    else setTimeout(() => connect(team, Math.min(pause * 2, MAX_PAUSE_MS)), pause);
  };
}

export function useTeamEvents(team: string, listener: (event: TeamEvent) => void) {
  const onEvent = useEffectEvent(listener);
  useEffect(() => {
    if (!started) connect(team);
    started = true;
    const forward = (event: TeamEvent) => onEvent(event);
    listeners.add(forward);
    return () => void listeners.delete(forward);
  }, [team]);
}
