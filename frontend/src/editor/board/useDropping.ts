import type { ReactFlowProps } from "@xyflow/react";
import { useRef } from "react";
import { useLatestState } from "../../shared/useLatestState";
import { linkId, moveCards } from "../edits";
import { cardBox, leastBy } from "../geometry";
import { placeInLink } from "../layout";
import type { CanvasNode } from "../nodes";
import { portsOf } from "../ports";
import { typeOf, useSetting } from "../setting";
import type { Link, Position } from "../types";
import type { Draft } from "../useDraft";

const SAMPLES = 24;

/** Points along each link, read from the one curve that React Flow draws for it. */
function pointsOnLinks(links: Link[]): (Position & { link: Link })[] {
  const byId = new Map(links.map((link) => [linkId(link), link]));
  return [...document.querySelectorAll<SVGElement>(".stage .react-flow__edge")].flatMap((edge) => {
    const link = byId.get(edge.dataset.id ?? "");
    const curve = edge.querySelector("path")?.getAttribute("d") ?? "";
    const numbers = curve.match(/-?[\d.]+(e-?\d+)?/g)?.map(Number) ?? [];
    if (!link) return [];
    return Array.from({ length: SAMPLES + 1 }, (_, step) => {
      const [t, u] = [step / SAMPLES, 1 - step / SAMPLES];
      const weights = [u ** 3, 3 * u * u * t, 3 * u * t * t, t ** 3];
      const along = (axis: number) => weights.reduce((sum, each, at) => sum + each * (numbers[2 * at + axis] ?? 0), 0);
      return { link, x: along(0), y: along(1) };
    });
  });
}

/** Moving things by dragging. A card that has no links yet goes into the link that it is dropped on. */
export function useDropping(draft: Draft) {
  const { catalogue } = useSetting();
  const [landing, setLanding, latest] = useLatestState<Link | undefined>(() => undefined);
  const loose = useRef<{ id: string; port: string; points: ReturnType<typeof pointsOnLinks> }>(undefined);

  const flow: ReactFlowProps<CanvasNode> = {
    onNodeDragStart(_event, node, dragged) {
      if (node.type !== "card" || dragged.length > 1) return;
      const [{ links }, type] = [draft.graph, typeOf(node.data.card, catalogue)];
      const [port] = portsOf(node.data.card, type);
      if (!port || type.category === "trigger" || links.some(({ from, to }) => [from, to].includes(node.id))) return;
      loose.current = { id: node.id, port, points: pointsOnLinks(links) };
    },
    onNodeDrag(_event, node) {
      if (!loose.current || node.type !== "card") return;
      const { width, height } = cardBox(node.data.card);
      const [x, y] = [node.position.x + width / 2, node.position.y + height / 2];
      // Only the middle of the card counts, so that one can be put beside a link.
      const near = loose.current.points.filter(
        (at) => Math.abs(at.x - x) < width / 4 && Math.abs(at.y - y) < height / 2,
      );
      const link = leastBy(near, (at) => Math.hypot(at.x - x, at.y - y))?.link;
      if (link !== latest.current) setLanding(() => link);
    },
    onNodeDragStop: stop,
  };

  function stop() {
    loose.current = undefined;
    setLanding(() => undefined);
  }

  function onDrop(places: Map<string, Position>) {
    const [link, card] = [latest.current, loose.current];
    draft.edit((graph) => {
      const moved = moveCards(graph, places);
      return link && card ? placeInLink(moved, link, card.id, card.port) : moved;
    });
    stop();
  }

  return { flow, onDrop, landing: landing && linkId(landing) };
}
