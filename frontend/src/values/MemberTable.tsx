import { useEffect, useState } from "react";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { useRefresh } from "../shared/useRefresh";
import { useResource } from "../shared/useResource";
import { EntryText } from "./EntryText";
import { EntryWindow } from "./EntryWindow";
import { ExportLinks } from "./ExportLinks";
import { usePage } from "./page";

export function MemberTable({ value, onChanged }: { value: Api.ValueShape; onChanged: () => void }) {
  const [{ page, q }, ask] = useState({ page: 1, q: "" });
  const [editing, setEditing] = useState<Api.ValueEntry>();
  const path = `${usePage().base}${value.id}/entries/?page=${page}&q=${encodeURIComponent(q)}`;
  const { data, lastData, error, reload } = useResource<Api.EntryPage>(path);
  const entries = lastData?.entries ?? [];
  const isRanked = entries.some((entry) => entry.rank);
  useRefresh(reload);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another count means that the rows are out of date
  useEffect(() => void reload(), [value.count, reload]);

  return (
    <section className="stack value-members" aria-label={value.name}>
      <div className="row tight">
        <input
          type="search"
          className="grow"
          aria-label={gettext("Search by name or id")}
          placeholder={gettext("A name or id")}
          value={q}
          onChange={({ target }) => ask({ page: 1, q: target.value })}
        />
        <ExportLinks valueId={value.id} />
      </div>
      <ErrorNotice error={error?.message} />
      {data?.entries.length === 0 && page === 1 && (
        <p className="empty">
          {q
            ? gettext("Nobody matches. To find someone who has left, type their Discord id.")
            : gettext("Nobody has this value yet. Search for a member to give them one.")}
        </p>
      )}
      {entries.length > 0 && (
        <div className="table">
          <table>
            <thead>
              <tr>
                {isRanked && <th className="value-slim">{gettext("Rank")}</th>}
                <th>{gettext("Member")}</th>
                <th>{gettext("Value")}</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {entries.map((entry) => (
                <tr key={entry.id}>
                  {isRanked && <td>{entry.rank ?? "–"}</td>}
                  <th scope="row">
                    {entry.name || <span className="muted">{fill(gettext("%(id)s (left)"), entry)}</span>}
                  </th>
                  <td>
                    <EntryText entry={entry} />
                  </td>
                  <td className="value-slim">
                    <IconButton
                      icon="pencil"
                      label={fill(gettext("Change the value of %(name)s"), { name: entry.name || entry.id })}
                      onClick={() => setEditing(entry)}
                    />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {(page > 1 || lastData?.has_more) && (
        <div className="row">
          <Button disabled={page === 1} onClick={() => ask({ q, page: page - 1 })}>
            {gettext("Previous")}
          </Button>
          <span className="muted">{fill(gettext("Page %(page)s"), { page })}</span>
          <Button disabled={!lastData?.has_more} onClick={() => ask({ q, page: page + 1 })}>
            {gettext("Next")}
          </Button>
        </div>
      )}
      {editing && (
        <EntryWindow
          value={value}
          entry={editing}
          reload={() => Promise.all([reload(), onChanged()])}
          onClose={() => setEditing(undefined)}
        />
      )}
    </section>
  );
}
