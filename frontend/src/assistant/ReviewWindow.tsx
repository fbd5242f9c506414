import { useEffect, useReducer, useState } from "react";
import { ChangeCanvas } from "../editor/ChangeCanvas";
import { Notices } from "../editor/ProblemList";
import { Rehearsal } from "../editor/Rehearsal";
import { cardName, useSetting } from "../editor/setting";
import type { Graph, Versioned } from "../editor/types";
import type { Draft } from "../editor/useDraft";
import { api } from "../shared/api";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import { ChangeList, hasChanges } from "./ChangeList";
import { PlacedProblems } from "./PlacedProblems";
import type { Review } from "./types";

type Props = { proposal: number; draft: Draft; onFixed: () => void; onClose: () => void };

export function ReviewWindow({ proposal, draft, onFixed, onClose }: Props) {
  const [reviewed, setReviewed] = useState<{ review: Review; screen: Graph }>();
  const [trouble, setTrouble] = useState("");
  const [round, reviewAgain] = useReducer((count) => count + 1, 0);
  const applying = useAction();
  const screen = draft.graph;
  const review = reviewed?.review;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a teammate's save, or `round`, asks again
  useEffect(() => {
    let wanted = true;
    api<Review>("POST", `proposals/${proposal}/review/`, { graph: screen }).then(
      (review) => wanted && setReviewed({ review, screen }),
      (error) => wanted && setTrouble(error.message),
    );
    return () => {
      wanted = false;
    };
  }, [proposal, screen, draft.newer, round]);

  const apply = () =>
    draft
      .adopt(api<Versioned>("POST", `proposals/${proposal}/apply/`, { graph: screen, version: review?.version }))
      .then(onClose)
      .finally(reviewAgain);

  const footer = (
    <>
      <ErrorNotice error={applying.error} />
      {review?.rebuild && (
        <p className="notice warning">
          {gettext("This rebuilds the whole graph. Everything under Removed will be gone.")}
        </p>
      )}
      <div className="row">
        <p className="hint grow">{review && verdict(review)}</p>
        <Button onClick={onClose}>{gettext("Cancel")}</Button>
        <Button
          className="primary"
          disabled={!review?.can_apply || reviewed?.screen !== screen || applying.pending}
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
        <ReviewBody {...reviewed} onFixed={fixed} />
      ) : (
        <p className="muted">{trouble || gettext("Comparing…")}</p>
      )}
    </Dialog>
  );
}

function verdict(review: Review): string {
  if (review.state !== "open") return gettext("This proposal is no longer open.");
  if (review.problems.length) return gettext("It cannot be applied to the graph as it is now.");
  if (!review.may_edit) return gettext("You may not change this server. A teammate who may can apply it.");
  return review.changes_nothing ? "" : gettext("Apply saves a new version, which goes live at once.");
}

function ReviewBody({ review, screen, onFixed }: { review: Review; screen: Graph; onFixed: () => void }) {
  const setting = useSetting();
  const cards = new Map(
    [...review.unsaved.removed, ...review.removed, ...review.graph.cards].map((card) => [card.id, card]),
  );
  const nameOf = (id: string) => {
    const card = cards.get(id);
    return card ? cardName(card, setting) : id;
  };
  return (
    <>
      <PlacedProblems {...review} />
      <Notices notices={review.notices} onFixed={onFixed} />
      {review.changes_nothing && (
        <p className="empty">{gettext("This would change nothing in the graph on screen.")}</p>
      )}
      {!review.changes_nothing && <Rehearsal rehearsal={review.rehearsal} />}
      <ChangeList changes={review} nameOf={nameOf} />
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
