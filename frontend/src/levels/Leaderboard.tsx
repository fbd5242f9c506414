import { useState } from "react";
import type * as Api from "../shared/apiTypes";
import { BarChart } from "../shared/charts";
import { Button, ErrorNotice, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { useRefresh } from "../shared/useRefresh";
import { useResource } from "../shared/useResource";
import { grouped, usePage } from "./page";
import { Input, Section, Select, Table } from "./parts";
import { XpWindow } from "./XpWindow";

type Standing = Api.Standing;
type Measure = "xp" | "members" | "level_ups";

export function Leaderboard() {
  const { base, settings, links, canEdit } = usePage();
  const [page, setPage] = useState(1);
  const [search, setSearch] = useState("");
  const [editing, setEditing] = useState<Standing>();
  const path = `${base}leaderboard/?page=${page}&q=${encodeURIComponent(search)}`;
  const board = useResource<{ standings: Standing[]; has_more: boolean }>(path);
  const standings = board.lastData?.standings;
  const isEmpty = board.data?.standings.length === 0 && page === 1;
  useRefresh(board.reload);

  function closeEditor() {
    setEditing(undefined);
    board.reload();
  }

  return (
    <>
      {!settings.enabled && (
        <p className="notice warning">
          {gettext("Levels are off on this server, so nobody earns XP by chatting.")}{" "}
          <a href={links.level_settings}>{gettext("Turn levels on")}</a>
        </p>
      )}
      <Activity />
      <Section title={gettext("Members")}>
        <div className="levels-halves">
          <Input
            label={gettext("Search by name or id")}
            type="search"
            required={false}
            maxLength={100}
            value={search}
            onValue={(text) => {
              setSearch(text);
              setPage(1);
            }}
          />
        </div>
        <ErrorNotice error={board.error?.message} />
        {isEmpty && search && (
          <p className="empty">{gettext("Nobody matches. To find someone who has left, type their Discord id.")}</p>
        )}
        {isEmpty && !search && (
          <p className="empty">
            {gettext("Nobody has XP yet.")} <a href={links.level_import}>{gettext("Import XP from another bot")}</a>
          </p>
        )}
        {Boolean(standings?.length) && (
          <Table
            label={gettext("Leaderboard")}
            headings={[gettext("Rank"), gettext("Member"), gettext("Level"), `#${gettext("XP")}`]}
          >
            {standings?.map((each) => (
              <Row key={each.id} standing={each} onEdit={canEdit ? () => setEditing(each) : undefined} />
            ))}
          </Table>
        )}
        {(page > 1 || board.data?.has_more) && (
          <div className="row">
            <Button disabled={page === 1} onClick={() => setPage(page - 1)}>
              {gettext("Previous")}
            </Button>
            <span className="muted">{fill(gettext("Page %(page)s"), { page })}</span>
            <Button disabled={!board.lastData?.has_more} onClick={() => setPage(page + 1)}>
              {gettext("Next")}
            </Button>
          </div>
        )}
      </Section>
      {editing && <XpWindow standing={editing} onClose={closeEditor} />}
    </>
  );
}

function Row({ standing, onEdit }: { standing: Standing; onEdit?: () => void }) {
  const { id, name, rank, level, xp, xp_into_level, xp_of_level } = standing;
  return (
    <tr>
      <td className="levels-slim">{rank ? grouped(rank) : "–"}</td>
      <td className="levels-name">
        {name ? <strong>{name}</strong> : <span className="muted">{fill(gettext("%(id)s (left)"), { id })}</span>}
      </td>
      <td>
        <span className="row nowrap levels-level">
          <span>{level}</span>
          <progress aria-label={gettext("Progress to the next level")} value={xp_into_level} max={xp_of_level || 1} />
        </span>
      </td>
      <td className="number">
        <span className="levels-xp">
          {grouped(xp)}
          {onEdit && (
            <IconButton
              icon="pencil"
              label={fill(gettext("Change the XP of %(name)s"), { name: name || id })}
              onClick={onEdit}
            />
          )}
        </span>
      </td>
    </tr>
  );
}

function Activity() {
  const [measure, setMeasure] = useState<Measure>("xp");
  const [count, setCount] = useState("30");
  const path = `${usePage().base}activity/?days=${count}`;
  const { lastData: days, error, reload } = useResource<({ day: string } & Record<Measure, number>)[]>(path);
  useRefresh(reload);
  const names = { xp: gettext("XP earned"), members: gettext("Active members"), level_ups: gettext("Level-ups") };
  const periods = ["7", "30", "90"].map((id) => ({ id, name: fill(gettext("Last %(days)s days"), { days: id }) }));
  const dates = new Intl.DateTimeFormat(document.documentElement.lang, {
    month: "short",
    day: "numeric",
    timeZone: "UTC",
  });
  return (
    <Section title={gettext("Activity")}>
      <div className="levels-fields">
        <Select
          label={gettext("Show")}
          choices={Object.entries(names).map(([id, name]) => ({ id, name }))}
          value={measure}
          onValue={(value) => setMeasure(value as Measure)}
        />
        <Select label={gettext("Period")} choices={periods} value={count} onValue={setCount} />
      </div>
      <ErrorNotice error={error?.message} />
      {days?.some((day) => day.members) ? (
        <BarChart
          title={names[measure]}
          labelHeading={gettext("Day (UTC)")}
          valueHeading={names[measure]}
          points={days.map((each) => ({ label: dates.format(new Date(each.day)), value: each[measure] }))}
        />
      ) : (
        days && <p className="empty">{gettext("The chart starts when members earn XP by chatting.")}</p>
      )}
    </Section>
  );
}
