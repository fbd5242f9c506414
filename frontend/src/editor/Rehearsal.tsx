import type * as Api from "../shared/apiTypes";
import "./rehearsal.css";

export type RehearsalRow = Api.RehearsalRow;

export type Rehearsed = Api.RehearsalShape;

/** What `graphs.rehearsal.rehearse` found. */
export function Rehearsal({ rehearsal: { rows, events, capped, incomplete } }: { rehearsal: Rehearsed }) {
  const same = ngettext(
    "No difference in the %s made-up event that was tried.",
    "No difference in the %s made-up events that were tried.",
    events,
  );
  return (
    <section className="stack tight" aria-label={gettext("What would happen differently")}>
      <h3>{gettext("What would happen differently")}</h3>
      {rows.length === 0 ? (
        <p className="hint">
          {events ? interpolate(same, [events]) : gettext("Nothing: no trigger leads to a change.")}
        </p>
      ) : (
        <ul className="rehearsal">
          {rows.map((row, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two rows can read the same
            <Row key={index} row={row} />
          ))}
        </ul>
      )}
      {capped && (
        <p className="notice warning">
          {gettext("This list was cut short, so other events may differ too. Use Test to try the ones that matter.")}
        </p>
      )}
      {incomplete && <p className="hint">{gettext("Cards that are not filled in correctly were left out.")}</p>}
    </section>
  );
}

function Row({ row }: { row: RehearsalRow }) {
  const reordered = !row.lost.length && !row.gained.length;
  return (
    <li>
      <p className="row tight">
        <strong className="grow">{row.event}</strong>
        {row.lost.length > 0 && (
          <span className="badge error">{row.gained.length ? gettext("Replaced") : gettext("Lost")}</span>
        )}
        {row.failures.length > 0 && <span className="badge error">{gettext("Fails")}</span>}
        {reordered && <span className="badge">{gettext("In another order")}</span>}
      </p>
      <dl>
        <Side label={gettext("Before")} phrases={row.before} differing={row.lost} tone="error" />
        <Side
          label={gettext("After")}
          phrases={row.after}
          differing={row.gained}
          failures={row.failures}
          tone="success"
        />
        {row.near_miss && <Side label={gettext("But")} phrases={[row.near_miss]} differing={[]} tone="" />}
      </dl>
    </li>
  );
}

function Side({
  label,
  phrases,
  differing,
  failures = [],
  tone,
}: Record<"label" | "tone", string> & Record<"phrases" | "differing", string[]> & { failures?: string[] }) {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {phrases.length === 0 && gettext("nothing")}
        {phrases.map((phrase, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a phrase can repeat, and the list never changes
          <p key={index} className={failures.includes(phrase) ? "error" : differing.includes(phrase) ? tone : ""}>
            {phrase}
          </p>
        ))}
      </dd>
    </>
  );
}
