import { useSetting } from "../editor/setting";
import type * as Api from "../shared/apiTypes";
import { useTeamEvents } from "../shared/live";
import { useResource } from "../shared/useResource";

/** The open graph's name, and whether it is on. A command's graph has neither of its own. */
export function useGraphSettings() {
  const { id, team, title, command, enabled } = useSetting();
  const { data, error, reload } = useResource<Required<Api.GraphSettings>>(command ? null : `graphs/${id}/settings/`);
  useTeamEvents(team, ({ topic }) => ["graphs", "connected"].includes(topic) && reload());
  return { name: title, enabled, ...data, isDeleted: error?.status === 404, reload };
}

export type GraphSettings = ReturnType<typeof useGraphSettings>;
