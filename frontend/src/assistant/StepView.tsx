import { useEffect, useState } from "react";
import { api } from "../shared/api";
import { Button, ErrorNotice, Icon } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import type { OpenedStep, Step } from "./types";

export function StepView({ step, mayDecide }: { step: Step; mayDecide: boolean }) {
  return step.state === "waiting" ? <Approval step={step} mayDecide={mayDecide} /> : <Outcome step={step} />;
}

function Approval({ step, mayDecide }: { step: Step; mayDecide: boolean }) {
  const { data, error } = useResource<OpenedStep>(`steps/${step.id}/`);
  const { run, error: refusal, pending } = useAction();
  const decide = (allow: boolean) => run(() => api("POST", `steps/${step.id}/decision/`, { allow }));
  return (
    <section className="step approval" aria-label={fill(gettext("Allow %(name)s?"), step)}>
      <p>
        <strong>{fill(gettext("Allow %(name)s?"), step)}</strong>
      </p>
      {data && (
        <dl>
          <Part name={fill(gettext("This is sent to %(host)s"), data)} text={data.arguments} />
        </dl>
      )}
      <ErrorNotice error={error?.message || refusal} />
      {mayDecide ? (
        <p className="row tight">
          <Button className="small primary" disabled={!data || pending} onClick={() => decide(true)}>
            {gettext("Allow once")}
          </Button>
          <Button className="small" disabled={pending} onClick={() => decide(false)}>
            {gettext("Decline")}
          </Button>
        </p>
      ) : (
        <p className="hint">{gettext("Waiting for the person who asked, or the team's owner.")}</p>
      )}
    </section>
  );
}

function Outcome({ step }: { step: Step }) {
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
  }[step.state === "waiting" ? "running" : step.state];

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
          <Part name={gettext("Decided by")} text={data.decided_by ?? ""} />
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
