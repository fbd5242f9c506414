import { useEffect, useEffectEvent } from "react";
import { listenToTeam, type TeamEvent } from "./teamSocket";

export function useTeamEvents(team: string, listener: (event: TeamEvent) => void) {
  const onEvent = useEffectEvent(listener);
  useEffect(() => listenToTeam(team, (event) => onEvent(event)), [team]);
}
