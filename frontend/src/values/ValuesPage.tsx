import { useState } from "react";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice, Icon } from "../shared/controls";
import { useRefresh } from "../shared/useRefresh";
import { useResource } from "../shared/useResource";
import { useTabState } from "../shared/useTabState";
import { ExportLinks } from "./ExportLinks";
import { NewValueWindow } from "./NewValueWindow";
import { PageContext, type PageProps } from "./page";
import { TimeSection } from "./TimeSection";
import { ValueRow } from "./ValueRow";
import "./values.css";

export function ValuesPage(props: PageProps) {
  const base = `servers/${props.server.id}/values/`;
  const { data: values, error, reload } = useResource<Api.ValueShape[]>(base);
  const [timezone, setTimezone] = useState(props.timezone);
  const [opened, open] = useTabState(`${base} opened`);
  const [isAdding, setAdding] = useState(false);
  useRefresh(reload);

  return (
    <PageContext value={{ ...props, timezone }}>
      <div className="stack">
        <div className="page-head">
          <div>
            <h1>{gettext("Values")}</h1>
            <p className="muted">
              {gettext(
                "What this server's graphs have stored, for the server, or for each member, message or speaker.",
              )}
            </p>
          </div>
          <div className="row tight">
            {Boolean(values?.length) && <ExportLinks />}
            <Button className="primary" onClick={() => setAdding(true)}>
              <Icon icon="plus" />
              {gettext("New value")}
            </Button>
          </div>
        </div>
        <ErrorNotice error={error?.message} />
        {values?.length === 0 && (
          <p className="empty">{gettext("No values yet. Save a graph with a “Set value” card, or add one here.")}</p>
        )}
        {Boolean(values?.length) && (
          <ul className="panel rows values">
            {values?.map((value) => (
              <ValueRow
                key={value.id}
                value={value}
                isOpen={opened === value.name}
                onToggle={() => open(opened === value.name ? "" : value.name)}
                onChanged={reload}
              />
            ))}
          </ul>
        )}
        <TimeSection
          onSaved={(zone) => {
            setTimezone(zone);
            reload();
          }}
        />
      </div>
      {isAdding && (
        <NewValueWindow
          onClose={() => setAdding(false)}
          onAdded={({ name }) => {
            open(name);
            reload();
          }}
        />
      )}
    </PageContext>
  );
}
