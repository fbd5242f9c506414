import { type ReactNode, useEffect, useEffectEvent, useReducer, useState } from "react";
import { ChangeCanvas } from "../editor/ChangeCanvas";
import { GraphClashes } from "../editor/MergeNotices";
import { Notices } from "../editor/ProblemList";
import { Rehearsal } from "../editor/Rehearsal";
import { cardName, useSetting } from "../editor/setting";
import type { Graph, Versioned } from "../editor/types";
import type { Draft } from "../editor/useDraft";
import { offerSync } from "../impact/SyncOffer";
import { useImpactOf } from "../impact/useImpactOf";
import { api } from "../shared/api";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { isAnswerLost } from "../shared/request";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { ChangeList, hasChanges } from "./ChangeList";
import { PlacedProblems } from "./PlacedProblems";
import type { Proposal, Review } from "./types";

type Props = { proposal: number; state?: Proposal["state"]; draft: Draft; onFixed: () => void; onClose: () => void };

export function ReviewWindow({ proposal, state, draft, onFixed, onClose }: Props) {
  const { id: graphId } = useSetting();
  const [reviewed, setReviewed] = useState<{ review: Review; screen: Graph }>();
  const [trouble, setTrouble] = useState("");
  const [round, reviewAgain] = useReducer((count) => count + 1, 0);
  // The live version that the person knows of. A later one has to be acknowledged before Apply.
  const [knownVersion, setKnownVersion] = useState(draft.base.version);
  const [answerLost, setAnswerLost] = useState(false);
  const applying = useAction();
  const screen = draft.graph;
  const review = reviewed?.review;
  const liveVersion = Math.max(draft.newer?.version ?? draft.base.version, review?.version ?? 0);
  const savedMeanwhile = !!draft.newer || liveVersion !== knownVersion;
  const isCurrent = reviewed?.screen === screen && review?.version === draft.base.version && !savedMeanwhile;

  const { impact, pending: isRehearsing, report } = useImpactOf(review?.can_apply ? review.graph : undefined);

  const received = useEffectEvent((review: Review) => {
    setReviewed({ review, screen });
    setTrouble("");
    if (answerLost && review.state === "applied" && review.closed_by_you) {
      applying.run(() => draft.adopt(api<Versioned>("GET", `graphs/${graphId}/`)).then(onClose));
    } else if (review.version > (draft.newer ?? draft.base).version) {
      draft.catchUp().catch(console.warn);
    }
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: a teammate's save or discard, or `round`, asks again
  useEffect(() => {
    let wanted = true;
    api<Review>("POST", `proposals/${proposal}/review/`, { graph: screen }).then(
      (review) => wanted && received(review),
      (error) => wanted && setTrouble(error.message),
    );
    return () => {
      wanted = false;
    };
  }, [proposal, state, screen, liveVersion, round]);

  async function apply() {
    const body = { graph: screen, version: draft.base.version };
    try {
      await draft.adopt(api<Versioned>("POST", `proposals/${proposal}/apply/`, body));
      offerSync(impact);
      onClose();
    } catch (failure) {
      // It may have been applied all the same, which the next review tells.
      if (isAnswerLost(failure)) setAnswerLost(true);
      reviewAgain();
      throw failure;
    }
  }

  const footer = (
    <>
      <ErrorNotice error={applying.error || (reviewed && trouble)} />
      {savedMeanwhile && review?.state === "open" && !applying.pending && (
        <SavedMeanwhile draft={draft} onSettled={() => setKnownVersion(liveVersion)} />
      )}
      {review?.rebuild && review.state === "open" && (
        <p className="notice warning">
          {gettext("This rebuilds the whole graph. Everything under Removed will be gone.")}
        </p>
      )}
      <div className="row">
        <p className="hint grow">{review && verdict(review)}</p>
        <Button onClick={onClose}>{gettext("Cancel")}</Button>
        <Button
          className="primary"
          disabled={
            !review?.can_apply || !isCurrent || state !== "open" || !!trouble || isRehearsing || applying.pending
          }
          onClick={() => applying.run(apply)}
        >
          {gettext("Apply")}
        </Button>
      </div>
    </>
  );

  function fixed() {
    reviewAgain();
    onFixed();
  }

  return (
    <Dialog title={gettext("Review changes")} onClose={onClose} footer={footer} wide>
      {reviewed ? (
        <ReviewBody {...reviewed} impact={report} onFixed={fixed} />
      ) : (
        <p className="muted">{trouble || gettext("Comparing…")}</p>
      )}
    </Dialog>
  );
}

function SavedMeanwhile({ draft, onSettled }: { draft: Draft; onSettled: () => void }) {
  if (draft.newer) return <GraphClashes draft={draft} />;
  return (
    <div className="notice warning row" role="status">
      <p className="grow">
        {gettext("A teammate saved this graph just now. The changes above are now compared with their version.")}
      </p>
      <Button onClick={onSettled}>{gettext("Continue with their version")}</Button>
    </div>
  );
}

function verdict(review: Review): string {
  if (review.state !== "open") return gettext("This proposal is no longer open.");
  if (review.problems.length) return gettext("It cannot be applied to the graph as it is now.");
  if (!review.may_edit) return gettext("You may not change this server. A teammate who may can apply it.");
  return review.changes_nothing ? "" : gettext("Apply saves a new version, which goes live at once.");
}

type BodyProps = { review: Review; screen: Graph; impact: ReactNode; onFixed: () => void };

function ReviewBody({ review, screen, impact, onFixed }: BodyProps) {
  const setting = useSetting();
  if (review.state === "applied") return <p className="empty">{gettext("This proposal has been applied.")}</p>;
  const cards = new Map(
    [...review.unsaved.removed, ...review.removed, ...review.graph.cards].map((card) => [card.id, card]),
  );
  const nameOf = (id: string) => {
    const card = cards.get(id);
    return card ? cardName(card, setting) : id;
  };
  return (
    <>
      {review.unfinished.map((id) => (
        <p key={id} className="notice">
          {fill(gettext("Finish or remove your card “%(card)s” (%(id)s) first. The proposal stays open meanwhile."), {
            card: nameOf(id),
            id,
          })}
        </p>
      ))}
      <PlacedProblems {...review} />
      <Notices notices={review.notices} onFixed={onFixed} />
      {review.changes_nothing && (
        <p className="empty">{gettext("This would change nothing in the graph on screen.")}</p>
      )}
      {!review.changes_nothing && <Rehearsal rehearsal={review.rehearsal} />}
      {impact}
      <ChangeList changes={review} nameOf={nameOf} />
      {hasChanges(review.dropped) && (
        <section className="notice error stack">
          <h3>{gettext("The proposal overwrites these unsaved edits of yours. They do not go live:")}</h3>
          <ChangeList changes={review.dropped} nameOf={nameOf} />
        </section>
      )}
      {hasChanges(review.unsaved) && (
        <section className="notice warning stack">
          <h3>{gettext("Your screen differs from the live graph. These edits go live too:")}</h3>
          <ChangeList changes={review.unsaved} nameOf={nameOf} />
        </section>
      )}
      <ChangeCanvas before={screen} after={review.graph} />
    </>
  );
}
