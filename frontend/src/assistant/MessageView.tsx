import { memo } from "react";
import { useSetting } from "../editor/setting";
import { Button } from "../shared/controls";
import { Markdown } from "../shared/Markdown";
import { fill } from "../shared/text";
import { PlacedProblems } from "./PlacedProblems";
import type { Message, Proposal } from "./types";

// Parsing is the slow part of drawing a long conversation, which happens at every key typed in the composer.
const SteadyMarkdown = memo(Markdown);

type Actions = { askedByMe: boolean; onReview: (proposal: number) => void; onDiscard: (proposal: number) => void };

export function MessageView({
  message,
  gaveUp,
  onAskAgain,
  onOpenPage,
  ...actions
}: { message: Message; gaveUp: boolean; onAskAgain: () => void; onOpenPage: (path: string) => void } & Actions) {
  const { kind, text, reasoning, proposal, page } = message;
  const name = message.author ?? gettext("A former teammate");
  if (kind === "question" || kind === "steering") {
    return (
      <article className="question">
        <strong className="hint">
          {kind === "steering" ? fill(gettext("%(name)s, during the run"), { name }) : name}
        </strong>
        <p>{text}</p>
      </article>
    );
  }
  return (
    <article className="answer stack tight">
      {kind === "attempt" && <span className="badge error">{gettext("Refused attempt")}</span>}
      {kind === "failure" ? <p className="notice error">{text}</p> : text && <SteadyMarkdown text={text} />}
      {page && (
        <p>
          <Button className="small primary" onClick={() => onOpenPage(page.path)}>
            {page.button}
          </Button>
        </p>
      )}
      {kind !== "failure" && (
        <details className="hint">
          <summary>{gettext("Show reasoning")}</summary>
          <p className="reasoning">{reasoning || gettext("The model gave none.")}</p>
        </details>
      )}
      {proposal && <PlacedProblems {...proposal} />}
      {proposal && proposal.state !== "refused" && <ProposalBox proposal={proposal} {...actions} />}
      {gaveUp && (
        <p className="notice">{gettext("The assistant gave up after three attempts. Nothing was changed.")}</p>
      )}
      <button type="button" className="link" onClick={onAskAgain}>
        {gettext("Ask again")}
      </button>
    </article>
  );
}

function ProposalBox({ proposal, askedByMe, onReview, onDiscard }: { proposal: Proposal } & Actions) {
  const { id, canEdit } = useSetting();
  const isForThisGraph = proposal.graph === id;
  const names = { name: proposal.closed_by ?? gettext("A former teammate"), graph: proposal.graph_name ?? "" };
  const outcomes: Record<string, string> = {
    applied: gettext("Applied by %(name)s"),
    discarded: gettext("Discarded by %(name)s"),
    superseded: gettext("Replaced by a later message"),
    open: proposal.graph
      ? gettext("Made for another graph: %(graph)s")
      : gettext("Made for a graph that has been deleted"),
  };
  return (
    <div className={`notice stack tight ${proposal.state === "applied" ? "success" : "accent"}`}>
      {proposal.rebuild && (
        <p>
          <span className="badge warning">{gettext("Rebuilds the whole graph")}</span>
        </p>
      )}
      {proposal.state === "open" && isForThisGraph ? (
        <div className="row tight">
          <Button className="small primary" onClick={() => onReview(proposal.id)}>
            {gettext("See changes")}
          </Button>
          {(canEdit || askedByMe) && (
            <Button className="small" onClick={() => onDiscard(proposal.id)}>
              {gettext("Discard")}
            </Button>
          )}
        </div>
      ) : (
        <p>{fill(outcomes[proposal.state] ?? "", names)}</p>
      )}
    </div>
  );
}
