import { useState } from "react";
import { api } from "../shared/api";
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

const boards = () => [
  { id: "all", name: gettext("All time") },
  { id: "month", name: gettext("This month") },
  { id: "week", name: gettext("This week") },
  { id: "hidden", name: gettext("Hidden members") },
];

export function Leaderboard() {
  const { base, settings, links, canEdit } = usePage();
  const [page, setPage] = useState(1);
  const [search, setSearch] = useState("");
  const [editing, setEditing] = useState<Standing>();
  const [period, setPeriod] = useState("all");
  const [outcome, setOutcome] = useState<{ done?: string; error?: string }>({});
  const path = `${base}leaderboard/?board=${period}&page=${page}&q=${encodeURIComponent(search)}`;
  const board = useResource<{ standings: Standing[]; has_more: boolean }>(path);
  const standings = board.lastData?.standings;
  const isEmpty = board.data?.standings.length === 0 && page === 1;
  useRefresh(board.reload);

  function closeEditor() {
    setEditing(undefined);
    board.reload();
  }

  /** `request` resolves to what the page then says. */
  function hiding(request: Promise<string>) {
    request
      .then(
        (done) => setOutcome({ done }),
        (error) => setOutcome({ error: error.message }),
      )
      .then(board.reload);
  }

  const toggleHidden = ({ id, hidden }: Standing) =>
    hiding(
      api("POST", `${base}members/${id}/hidden/`, { hidden: !hidden }).then(() =>
        hidden ? "" : gettext("They are under “Hidden members” until they next earn XP."),
      ),
    );

  const hideFormerMembers = () =>
    hiding(
      api<Api.HiddenCount>("POST", `${base}leaderboard/hide-former-members/`).then(({ members }) =>
        fill(gettext("Moved to “Hidden members”: %(count)s."), { count: grouped(members) }),
      ),
    );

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
          <Select
            label={gettext("Board")}
            choices={boards()}
            value={search ? "all" : period}
            disabled={Boolean(search)}
            onValue={(value) => {
              setPeriod(value);
              setPage(1);
            }}
          />
        </div>
        <ErrorNotice error={board.error?.message ?? outcome.error} />
        {outcome.done && <output className="notice success">{outcome.done}</output>}
        {isEmpty && !search && period !== "all" && <p className="empty">{gettext("Nobody is listed here.")}</p>}
        {isEmpty && search && (
          <p className="empty">{gettext("Nobody matches. To find someone who has left, type their Discord id.")}</p>
        )}
        {isEmpty && !search && period === "all" && (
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
              <Row key={each.id} standing={each} onEdit={() => setEditing(each)} onToggle={() => toggleHidden(each)} />
            ))}
          </Table>
        )}
        {canEdit && standings?.some((each) => !each.name && !each.hidden) && (
          <div className="row">
            <Button onClick={hideFormerMembers}>{gettext("Hide everyone who has left")}</Button>
          </div>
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

function Row({ standing, onEdit, onToggle }: { standing: Standing; onEdit: () => void; onToggle: () => void }) {
  const { id, name, former_name, hidden, rank, level, xp, period_xp, xp_into_level, xp_of_level } = standing;
  const { canEdit } = usePage();
  const who = { name: name || former_name || id };
  return (
    <tr>
      <td className="levels-slim">{rank ? grouped(rank) : "–"}</td>
      <td className="levels-name">
        {name ? (
          <strong>{name}</strong>
        ) : (
          <span className="muted">{fill(gettext("%(id)s (left)"), { id: who.name })}</span>
        )}
      </td>
      <td>
        <span className="row nowrap levels-level">
          <span>{level}</span>
          <progress aria-label={gettext("Progress to the next level")} value={xp_into_level} max={xp_of_level || 1} />
        </span>
      </td>
      <td className="number">
        <span className="levels-xp">
          {grouped(period_xp)}
          {canEdit && hidden && (
            <IconButton icon="eye" label={fill(gettext("Show %(name)s again"), who)} onClick={onToggle} />
          )}
          {canEdit && !hidden && xp > 0 && (
            <IconButton icon="eye-off" label={fill(gettext("Hide %(name)s"), who)} onClick={onToggle} />
          )}
          {canEdit && (
            <IconButton icon="pencil" label={fill(gettext("Change the XP of %(name)s"), who)} onClick={onEdit} />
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
