import { useState } from "react";
import { SyncOffer } from "../impact/SyncOffer";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice, Icon } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { useResource } from "../shared/useResource";
import { useTabState } from "../shared/useTabState";
import { CardSearch } from "./CardSearch";
import { GraphRow } from "./GraphRow";
import { NewGraphWindow } from "./windows";
import "./graphs.css";

export type Summary = Api.GraphSummary;
export type ListProps = {
  team: string;
  server: string;
  canEdit: boolean;
  otherServers: { id: string; name: string }[];
  runLog: string;
};

export function GraphList(page: ListProps) {
  const path = `servers/${page.server}/graphs/`;
  const { data: graphs, error, reload } = useResource<Summary[]>(path);
  const [search, setSearch] = useTabState(`${path}search`);
  const [adding, setAdding] = useState(false);
  const [searched, setSearched] = useState(Boolean(search));
  const cards = useResource<Api.GraphCards[]>(searched ? `${path}cards/` : null);
  useTeamEvents(page.team, ({ topic }) => {
    if (["graph", "graphs", "server", "connected"].includes(topic)) Promise.all([reload(), cards.reload()]);
  });

  const create = (name: string) => api<Summary>("POST", path, { name }).then(({ url }) => url);

  return (
    <div className="stack">
      <div className="page-head">
        <div>
          <h1>{gettext("Graphs")}</h1>
          <p className="muted">{gettext("This server's automations. An event runs them from the top down.")}</p>
        </div>
        {page.canEdit && (
          <Button className="primary" onClick={() => setAdding(true)}>
            <Icon icon="plus" />
            {gettext("New graph")}
          </Button>
        )}
      </div>
      <input
        type="search"
        aria-label={gettext("Search the cards of all graphs and commands")}
        placeholder={gettext("Search the cards of all graphs and commands")}
        value={search}
        onFocus={() => setSearched(true)}
        onChange={({ target }) => setSearch(target.value)}
      />
      <ErrorNotice error={(error ?? cards.error)?.message} />
      <SyncOffer />
      {!(search.trim() ? cards.data : graphs) && !error && <p className="muted">{gettext("Loading…")}</p>}
      {search.trim() ? (
        cards.data && <CardSearch graphs={cards.data} search={search} />
      ) : (
        <ul className="panel rows" aria-label={gettext("Graphs")} hidden={!graphs}>
          {graphs?.map((graph) => (
            <GraphRow key={graph.id} graph={graph} page={page} onChanged={reload} />
          ))}
        </ul>
      )}
      {adding && <NewGraphWindow storedAs={`${path}new`} create={create} onClose={() => setAdding(false)} />}
    </div>
  );
}
