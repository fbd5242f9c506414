import { useEffect, useState } from "react";
import { Button } from "../shared/controls";
import type { Impact } from "./ImpactReport";

const offers = new EventTarget();

/** After a change has gone live. The page's `SyncOffer` shows it, since the window that made the change closes. */
export function offerSync(impact?: Impact) {
  if (impact?.roles.length) offers.dispatchEvent(new CustomEvent("offer", { detail: impact.sync_url }));
}

export function SyncOffer() {
  const [url, setUrl] = useState("");
  useEffect(() => {
    const listener = (event: Event) => setUrl((event as CustomEvent<string>).detail);
    offers.addEventListener("offer", listener);
    return () => offers.removeEventListener("offer", listener);
  }, []);
  return url ? (
    <div className="notice info row" role="status">
      <p className="grow">{gettext("Members who have already passed these levels keep their roles until you sync.")}</p>
      <a className="button small primary" href={url}>
        {gettext("Sync roles now…")}
      </a>
      <Button className="small" onClick={() => setUrl("")}>
        {gettext("Not now")}
      </Button>
    </div>
  ) : null;
}
