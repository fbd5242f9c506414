import { type FormEvent, useState } from "react";
import { Field } from "../custom-commands/fields";
import { TimezoneInput } from "../editor/fields/TimezoneInput";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice } from "../shared/controls";
import { showTime } from "../shared/dates";
import { Clashes, RestoredNotice } from "../shared/EditNotices";
import { fill } from "../shared/text";
import { useEdits } from "../shared/useEdits";
import { useRefresh } from "../shared/useRefresh";
import { useResource } from "../shared/useResource";
import { usePage } from "./page";

export function TimeSection({ onSaved }: { onSaved: (timezone: string) => void }) {
  const { server, timezone } = usePage();
  const path = `servers/${server.id}/time/`;
  const { data, error, reload } = useResource<Api.ServerTime>(path);
  const edits = useEdits(path, { timezone });
  const [wasSaved, setSaved] = useState(false);
  const label = gettext("Time zone");
  useRefresh(reload);

  function save(event: FormEvent) {
    event.preventDefault();
    edits.save(
      (body) => api("PATCH", path, body),
      (answer) => {
        setSaved(true);
        onSaved(answer.timezone);
        reload();
      },
    );
  }

  return (
    <section className="panel stack">
      <h2>{gettext("Time and schedules")}</h2>
      <form className="stack tight" onSubmit={save}>
        <RestoredNotice {...edits} />
        <Field
          label={label}
          hint={gettext("For schedules, for “today”, and for the dates that members type.")}
          errors={edits.errors.timezone}
        >
          {(control) => (
            <div className="row tight nowrap value-zone">
              <TimezoneInput
                {...control}
                value={edits.draft.timezone}
                onText={(typed) => edits.change({ timezone: typed })}
              />
              <Button type="submit" className="primary" disabled={edits.pending}>
                {gettext("Save")}
              </Button>
            </div>
          )}
        </Field>
        <Clashes edits={edits} labels={{ timezone: label }} />
        <ErrorNotice error={edits.error || error?.message} />
        {wasSaved && !edits.isUnsaved && <output className="notice success">{gettext("Saved")}</output>}
      </form>
      {data?.schedules.length === 0 && <p className="muted">{gettext("No live graph has a Schedule card.")}</p>}
      <ul className="rows schedules">
        {data?.schedules.map(({ id, graph, when, due_at, timezone }) => (
          <li key={id}>
            <p className="grow">
              <a href={graph.url}>{graph.name}</a> · {when}
            </p>
            <p className="muted">
              {fill(gettext("Next: %(time)s (%(timezone)s)"), { time: showTime(due_at, timezone), timezone })}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
