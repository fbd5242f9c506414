import type * as Api from "../shared/apiTypes";
import { fill } from "../shared/text";
import "../editor/rehearsal.css";
import "./impact.css";

export type Impact = Api.ImpactShape;

const grouped = (value: number) => value.toLocaleString(document.documentElement.lang);

/** What a change would mean for the server's real members. */
export function ImpactReport({ impact: { roles, events, notes, affects_anyone } }: { impact: Impact }) {
  const title = gettext("On this server");
  return (
    <section className="stack tight" aria-label={title}>
      <h3>{title}</h3>
      {!affects_anyone && <p className="hint">{gettext("No member's level roles would change.")}</p>}
      {roles.length > 0 && (
        <>
          <ul className="rehearsal">
            {roles.map((role) => (
              <RoleRow key={`${role.role} ${role.gives}`} {...role} />
            ))}
          </ul>
          <p className="hint">
            {gettext("That is by their levels now. It happens only if you sync roles afterwards.")}
          </p>
        </>
      )}
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      {events.replayed > 0 && <Replayed {...events} />}
      {events.unknown.length > 0 && (
        <div className="notice stack tight">
          <strong>{gettext("What this could not know")}</strong>
          {events.unknown.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </div>
      )}
    </section>
  );
}

function RoleRow({ role, gives, count, members }: Api.RoleImpactShape) {
  const sentence = gives
    ? ngettext("%(count)s member would gain %(role)s", "%(count)s members would gain %(role)s", count)
    : ngettext("%(count)s member would lose %(role)s", "%(count)s members would lose %(role)s", count);
  return (
    <li>
      <details className={`impact-role ${gives ? "success" : "error"}`}>
        <summary>{fill(sentence, { count: grouped(count), role })}</summary>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
        <p tabIndex={0}>{listed(members, count)}</p>
      </details>
    </li>
  );
}

function listed(names: string[], count: number): string {
  const more = fill(gettext("and %(count)s more"), { count: grouped(count - names.length) });
  return [...names, ...(count > names.length ? [more] : [])].join(", ");
}

function Replayed({ replayed, differing, rows }: Api.ReplayShape) {
  const figures = { differing: grouped(differing), replayed: grouped(replayed) };
  return (
    <>
      <p>
        {fill(gettext("Last week's events that would have gone differently: %(differing)s of %(replayed)s."), figures)}
      </p>
      <ul className="rehearsal" hidden={!rows.length}>
        {[...rows.entries()].map(([place, { event, lost, gained, failures, count, members }]) => (
          <li key={place}>
            <p className="row tight">
              <strong className="grow">{event}</strong>
              {count > 1 && <span className="badge">{fill(gettext("%(count)s like this"), { count })}</span>}
            </p>
            <dl>
              <Phrases label={gettext("No longer")} phrases={lost} tone="error" />
              <Phrases
                label={lost.length ? gettext("Instead") : gettext("Now")}
                phrases={gained}
                tone={failures.length ? "error" : "success"}
              />
              <Phrases label={gettext("Members")} phrases={members.length > 1 ? [members.join(", ")] : []} tone="" />
            </dl>
          </li>
        ))}
      </ul>
    </>
  );
}

function Phrases({ label, phrases, tone }: { label: string; phrases: string[]; tone: string }) {
  return phrases.length ? (
    <>
      <dt>{label}</dt>
      <dd>
        {[...phrases.entries()].map(([place, phrase]) => (
          <p key={place} className={tone}>
            {phrase}
          </p>
        ))}
      </dd>
    </>
  ) : null;
}
