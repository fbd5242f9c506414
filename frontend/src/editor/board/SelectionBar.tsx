import { IconButton } from "../../shared/controls";
import { linkId } from "../edits";
import { pieceOf } from "../pieces";
import { useSetting } from "../setting";
import type { Graph, Spot } from "../types";
import type { Commands } from "./useCommands";

type Props = { graph: Graph; ids: string[]; commands: Commands; onAdd: (spot: Spot) => void };

export function SelectionBar({ graph, ids, commands, onAdd }: Props) {
  const { canEdit } = useSetting();
  const link = ids.length === 1 ? graph.links.find((each) => linkId(each) === ids[0]) : undefined;
  return (
    <fieldset className="selection-bar" aria-label={gettext("Selection")}>
      <span className="hint" aria-live="polite">
        {interpolate(ngettext("%s selected", "%s selected", ids.length), [ids.length])}
      </span>
      {!link && <IconButton icon="copy" label={gettext("Copy")} onClick={() => commands.copyByButton(ids)} />}
      {canEdit && (
        <>
          {link ? (
            <IconButton icon="plus" label={gettext("Put a card in between")} onClick={() => onAdd(link)} />
          ) : (
            <IconButton icon="copy-plus" label={gettext("Duplicate")} onClick={() => commands.duplicate(ids)} />
          )}
          {pieceOf(graph, ids).cards.length > 0 && (
            <IconButton icon="group" label={gettext("Make a group")} onClick={() => commands.group(ids)} />
          )}
          {commands.isGrouped(ids) && (
            <IconButton icon="ungroup" label={gettext("Ungroup")} onClick={() => commands.ungroup(ids)} />
          )}
          <IconButton icon="trash-2" label={gettext("Delete the selection")} onClick={() => commands.erase(ids)} />
        </>
      )}
    </fieldset>
  );
}
