import { useEffect, useState } from "react";
import { Icon } from "../shared/controls";
import { fill } from "../shared/text";
import { useResource } from "../shared/useResource";
import type { OpenedStep, Step } from "./types";

export function StepView({ step }: { step: Step }) {
  const [open, setOpen] = useState(false);
  const { data, error, reload } = useResource<OpenedStep>(open ? `steps/${step.id}/` : null);
  const isStale = !!data && data.state !== step.state;
  useEffect(() => {
    if (isStale) reload();
  }, [isStale, reload]);

  const [icon, words] = {
    running: [<Icon key="running" icon="loader-circle" className="spin" />, gettext("Running %(name)s…")] as const,
    done: [<Icon key="done" icon="wrench" />, gettext("Ran %(name)s")] as const,
    failed: [<Icon key="failed" icon="triangle-alert" />, gettext("%(name)s failed")] as const,
  }[step.state];

  return (
    <details className="step" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {icon}
        <span className="grow clip">{fill(words, step)}</span>
        {step.private && <span className="badge">{gettext("Asker only")}</span>}
        <Icon icon="chevron-down" />
      </summary>
      {!data && <p className="hint">{error?.message ?? gettext("Loading…")}</p>}
      {data && (
        <dl>
          <Part name={gettext("Input")} text={data.arguments} />
          <Part name={gettext("Result")} text={data.result} />
          <Part name={gettext("Instructions for the agent")} text={data.instructions} />
        </dl>
      )}
    </details>
  );
}

function Part({ name, text }: { name: string; text: string }) {
  return text ? (
    <>
      <dt>{name}</dt>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <dd tabIndex={0}>{text}</dd>
    </>
  ) : null;
}
