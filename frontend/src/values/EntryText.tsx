import type * as Api from "../shared/apiTypes";
import { showTime } from "../shared/dates";
import { fill } from "../shared/text";
import { usePage } from "./page";

export function EntryText({ entry: { value, shown, expires_at } }: { entry: Api.ValueEntry }) {
  const { timezone } = usePage();
  return (
    <div className="entry-text">
      {value === null ? <p className="muted">{gettext("Not set")}</p> : <p>{shown}</p>}
      {expires_at && (
        <p className="hint">{fill(gettext("Until %(time)s"), { time: showTime(expires_at, timezone) })}</p>
      )}
    </div>
  );
}
