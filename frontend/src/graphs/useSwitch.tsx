import { offerSync } from "../impact/SyncOffer";
import { useImpactCheck } from "../impact/useImpactCheck";
import { api } from "../shared/api";

/** Switches a graph on or off, after showing whom that affects. */
export function useSwitch() {
  const { check, window } = useImpactCheck();

  async function switchTo(graphId: number, enabled: boolean) {
    const agreed = await check(graphId, { enabled }, enabled ? gettext("Switch on") : gettext("Switch off"));
    if (!agreed) return;
    await api("PATCH", `graphs/${graphId}/settings/`, { enabled });
    offerSync(agreed.impact);
  }

  return { switchTo, window };
}
