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

function wordsFor(owner: Api.ValueShape["owner"]) {
  if (owner === "message") {
    return {
      heading: gettext("Message"),
      search: gettext("Search by link or id"),
      example: gettext("A link or id"),
      noMatch: gettext("That message has no value."),
      none: gettext("No message has this value yet."),
    };
  }
  return {
    heading: owner === "speaker" ? gettext("Speaker") : gettext("Member"),
    search: gettext("Search by name or id"),
    example: gettext("A name or id"),
    noMatch: gettext("Nobody matches. To find someone who has left, type their Discord id."),
    none: gettext("Nobody has this value yet. Search for a member to give them one."),
  };
}

function Holder({ entry }: { entry: Api.ValueEntry }) {
  if (!entry.name) return <span className="muted">{fill(gettext("%(id)s (left)"), entry)}</span>;
  if (entry.link) {
    return (
      <a href={entry.link} target="_blank" rel="noreferrer">
        {entry.name}
      </a>
    );
  }
  return (
    <>
      {entry.name}
      {entry.id.startsWith("-") && <span className="hint"> · PluralKit</span>}
    </>
  );
}

export function EntryTable({ value, onChanged }: { value: Api.ValueShape; onChanged: () => void }) {
  const [{ page, q }, ask] = useState({ page: 1, q: "" });
  const [editing, setEditing] = useState<Api.ValueEntry>();
  const path = `${usePage().base}${value.id}/entries/?page=${page}&q=${encodeURIComponent(q)}`;
  const { data, lastData, error, reload } = useResource<Api.EntryPage>(path);
  const entries = lastData?.entries ?? [];
  const isRanked = entries.some((entry) => entry.rank);
  const words = wordsFor(value.owner);
  useRefresh(reload);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another count means that the rows are out of date
  useEffect(() => void reload(), [value.count, reload]);

  return (
    <section className="stack value-members" aria-label={value.name}>
      <div className="row tight">
        <input
          type="search"
          className="grow"
          aria-label={words.search}
          placeholder={words.example}
          value={q}
          onChange={({ target }) => ask({ page: 1, q: target.value })}
        />
        <ExportLinks valueId={value.id} />
      </div>
      <ErrorNotice error={error?.message} />
      {data?.entries.length === 0 && page === 1 && <p className="empty">{q ? words.noMatch : words.none}</p>}
      {entries.length > 0 && (
        <div className="table">
          <table>
            <thead>
              <tr>
                {isRanked && <th className="value-slim">{gettext("Rank")}</th>}
                <th>{words.heading}</th>
                <th>{gettext("Value")}</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {entries.map((entry) => (
                <tr key={entry.id}>
                  {isRanked && <td>{entry.rank ?? "–"}</td>}
                  <th scope="row">
                    <Holder entry={entry} />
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
