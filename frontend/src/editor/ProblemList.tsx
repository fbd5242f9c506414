import { api } from "../shared/api";
import { Button, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import { useSetting } from "./setting";
import type { Findings, Notice, Problem } from "./types";

/** With `nameOf`, each problem starts with its card. */
export function ProblemList({ problems, warnings, nameOf }: Findings & { nameOf?: (cardId: string) => string }) {
  const line = (tone: string) => (problem: Problem, index: number) => (
    <p key={tone + index} className={`notice ${tone}`}>
      {nameOf && problem.card && <strong>{[nameOf(problem.card), problem.field].filter(Boolean).join(" · ")}: </strong>}
      {problem.message}
    </p>
  );
  return [...problems.map(line("error")), ...warnings.map(line("warning"))];
}

/** Why a valid graph would still do nothing, each with the button that fixes it. */
export function Notices({ notices, onFixed }: { notices: Notice[]; onFixed: () => void }) {
  const { canEdit } = useSetting();
  const { run, error } = useAction();
  return notices.map(({ text, button, url, patch }) => (
    <div key={text} className="notice warning row">
      <p className="grow">{text}</p>
      <Button className="small" disabled={!canEdit} onClick={() => run(() => api("PATCH", url, patch).then(onFixed))}>
        {button}
      </Button>
      <ErrorNotice error={error} />
    </div>
  ));
}
