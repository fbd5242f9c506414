import { type ReactFlowProps, useReactFlow } from "@xyflow/react";
import { useState } from "react";
import { connect, upstream } from "../edits";
import { CARD_WIDTH } from "../geometry";
import type { CanvasNode } from "../nodes";
import { portOfHandle, portsOf } from "../ports";
import { typeOf, useSetting } from "../setting";
import type { Link, Spot } from "../types";
import type { Draft } from "../useDraft";
import type { Say } from "./useCommands";

/** Dragging from a port: to anywhere on a card, which links it, or to empty canvas, which adds a card there. */
export function useLinking(draft: Draft, onAdd: (spot: Spot) => void, say: Say): ReactFlowProps<CanvasNode> {
  const { catalogue } = useSetting();
  const flow = useReactFlow();
  const [isLinking, setLinking] = useState(false);
  const { graph } = draft;

  function link(made: Link) {
    const target = graph.cards.find(({ id }) => id === made.to);
    if (target && typeOf(target, catalogue).category === "trigger") {
      say(gettext("A trigger starts a path, so no link can lead to it."), "error");
    } else if (upstream(graph, made.from).has(made.to)) {
      say(gettext("That link would lead in a circle."), "error");
    } else draft.edit((graph) => connect(graph, made));
  }

  return {
    className: isLinking ? "linking" : "",
    isValidConnection: ({ source, target }) => !upstream(graph, source).has(target),
    onConnect: ({ source, sourceHandle, target }) =>
      link({ from: source, port: portOfHandle(sourceHandle ?? "next"), to: target }),
    onConnectStart: () => setLinking(true),
    onConnectEnd(event, { isValid, fromHandle }) {
      setLinking(false);
      const point = "changedTouches" in event ? event.changedTouches[0] : event;
      if (isValid || !fromHandle || !point) return;
      const under = document.elementFromPoint(point.clientX, point.clientY);
      const cardId = under?.closest<HTMLElement>(".react-flow__node-card")?.dataset.id;
      const card = graph.cards.find(({ id }) => id === cardId);
      if (cardId === fromHandle.nodeId) return;
      if (fromHandle.type === "target") {
        const port = card && portsOf(card, typeOf(card, catalogue))[0];
        if (port) link({ from: card.id, port, to: fromHandle.nodeId });
        return;
      }
      const start = { from: fromHandle.nodeId, port: portOfHandle(fromHandle.id ?? "next") };
      if (card) link({ ...start, to: card.id });
      else if (under?.closest(".react-flow__pane")) {
        const { x, y } = flow.screenToFlowPosition({ x: point.clientX, y: point.clientY });
        onAdd({ ...start, at: { x: Math.round(x - CARD_WIDTH / 2), y: Math.round(y) } });
      }
    },
  };
}
