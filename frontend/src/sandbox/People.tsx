import { useEffect } from "react";
import { api } from "../shared/api";
import { Button, ErrorNotice } from "../shared/controls";
import { cssColor, fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import type { Post } from "./CommandForm";
import type { View } from "./types";
import { Voice, VoiceBadges } from "./Voice";

type Props = { view: View; person: string; server: string; canEdit: boolean; onPick: (id: string) => void; post: Post };

export function timeoutInWords(until: string): string {
  const time = new Date(until).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return fill(gettext("Timed out until %(time)s"), { time });
}

export function You({ view, person, server, canEdit, onPick, post }: Props) {
  const path = `servers/${server}/levels/members/${person}/`;
  const standing = useResource<{ xp: number; level: number }>(path);
  const { run, error } = useAction();
  const you = view.people.find(({ id }) => id === person);
  const { boosting, timed_out_until } = you ?? {};

  useEffect(() => {
    if (view) standing.reload();
  }, [view, standing.reload]);

  return (
    <section className="stack">
      <div className="field">
        <label htmlFor="person">{gettext("You are")}</label>
        <select id="person" value={person} onChange={(event) => onPick(event.target.value)}>
          {view.people
            .filter((each) => !each.is_bot)
            .map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
        </select>
        <p className="hint">{standing.data ? fill(gettext("Level %(level)s, %(xp)s XP"), standing.data) : "…"}</p>
      </div>
      {canEdit && (
        <form
          className="field"
          onSubmit={(event) => {
            event.preventDefault();
            const level = new FormData(event.currentTarget).get("level");
            run(() => api("PUT", path, { one_short_of_level: level }).then(standing.reload));
          }}
        >
          <label htmlFor="level">{gettext("One message short of level")}</label>
          <div className="row nowrap tight">
            <input id="level" name="level" type="number" min={1} required />
            <Button type="submit">{gettext("Set XP")}</Button>
          </div>
        </form>
      )}
      <div className="row tight">
        <Button
          className="small"
          onClick={() => run(() => post("people", { change: boosting ? "stop_boosting" : "start_boosting" }))}
        >
          {boosting ? gettext("Stop boosting") : gettext("Start boosting")}
        </Button>
        <Button className="small" onClick={() => run(() => post("people", { change: "rejoin" }))}>
          {gettext("Leave and rejoin")}
        </Button>
        {timed_out_until && (
          <Button className="small" onClick={() => run(() => post("people", { change: "end_timeout" }))}>
            {gettext("End the timeout")}
          </Button>
        )}
      </div>
      <ErrorNotice error={error} />
      {you && <Voice view={view} person={you} post={post} />}
    </section>
  );
}

export function Members({ view }: { view: View }) {
  return (
    <section className="stack tight">
      <h2 id="members">{gettext("Members")}</h2>
      <ul className="members stack" aria-labelledby="members">
        {view.people.map((person) => (
          <li key={person.id} className="row tight">
            <strong>{person.name}</strong>
            {person.name !== person.account_name && <span className="hint">({person.account_name})</span>}
            {view.roles
              .filter((role) => person.roles.includes(role.id))
              .map((role) => (
                <span key={role.id} className="badge">
                  <i className="dot" style={{ background: cssColor(role.color) }} /> {role.name}
                </span>
              ))}
            <VoiceBadges view={view} person={person} />
            {person.timed_out_until && <span className="hint">{timeoutInWords(person.timed_out_until)}</span>}
            {person.uses_pluralkit && <span className="hint">{gettext("Uses PluralKit")}</span>}
            {person.dms_closed && <span className="hint">{gettext("DMs closed")}</span>}
          </li>
        ))}
      </ul>
    </section>
  );
}
