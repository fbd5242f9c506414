import { ReactFlowProvider, useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { Canvas, FIT } from "../editor/Canvas";
import { placeNewCards } from "../editor/layout";
import { type Setting, SettingContext } from "../editor/setting";
import { showTime } from "../shared/dates";
import { fill } from "../shared/text";
import { marksOf } from "./marks";
import { RunSteps } from "./RunSteps";
import type { RunProps } from "./types";
import "./runPage.css";

/** One run, drawn on the version of its graph that it ran in. */
export function RunPage(run: RunProps) {
  // A canvas that cannot be edited needs only what names its cards.
  const [setting] = useState({ catalogue: run.catalogue, server: run.server, canEdit: false } as Setting);
  return (
    <SettingContext value={setting}>
      <ReactFlowProvider>
        <LitGraph run={run} />
      </ReactFlowProvider>
    </SettingContext>
  );
}

function LitGraph({ run }: { run: RunProps }) {
  const flow = useReactFlow();
  const [selected, setSelected] = useState<string>();
  const graph = useMemo(() => placeNewCards(run.graph), [run]);
  const marks = useMemo(() => marksOf(run), [run]);
  const focus = useMemo(() => (run.cards.length ? run.cards.map(({ id }) => id) : undefined), [run]);

  const room = useViewportStore(({ width, height }) => `${width} ${height}`);
  const frame = useEffectEvent(() =>
    flow.fitView({ ...FIT, nodes: (selected ? [selected] : focus)?.map((id) => ({ id })) }),
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of `room` is a reason to frame again
  useEffect(() => {
    frame();
  }, [room]);

  function goTo(cardId: string) {
    setSelected(cardId);
    flow.fitView({ ...FIT, nodes: [{ id: cardId }] });
  }

  const version = run.isLive ? gettext("version %(number)s") : gettext("version %(number)s, which is no longer live");
  return (
    <div className="run-page">
      <header className="row">
        <div className="grow">
          <h1>{run.event}</h1>
          <p className="hint">
            <time dateTime={run.at}>{showTime(run.at, run.timezone)}</time> · {run.title} ·{" "}
            {fill(version, { number: run.version })}
          </p>
        </div>
        <a className="button small" href={run.logUrl}>
          {gettext("Runs of this graph")}
        </a>
        <a className="button small" href={run.editorUrl + (selected ? `?card=${encodeURIComponent(selected)}` : "")}>
          {gettext("Open the graph")}
        </a>
      </header>
      <figure aria-label={gettext("The run, drawn on its graph")}>
        <Canvas graph={graph} marks={marks} selected={selected} focus={focus} onSelect={setSelected} />
      </figure>
      <RunSteps run={run} selected={selected} onChoose={goTo} />
    </div>
  );
}
