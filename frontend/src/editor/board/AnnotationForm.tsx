import { useEffect, useId, useRef } from "react";
import { IconButton } from "../../shared/controls";
import {
  groupNode,
  MAX_GROUP_NAME_CHARACTERS,
  MAX_NOTE_CHARACTERS,
  noteNode,
  setGroupName,
  setNoteText,
} from "../annotations";
import { useSetting } from "../setting";
import type { Draft } from "../useDraft";

type Props = { id: string; draft: Draft; focus: number; onClose: () => void };

/** The form of the selected note or group. For anything else, it draws nothing. */
export function AnnotationForm({ id, draft, focus, onClose }: Props) {
  const { canEdit } = useSetting();
  const note = draft.graph.notes?.find((each) => noteNode(each.id) === id);
  const group = draft.graph.groups?.find((each) => groupNode(each.id) === id);
  const panel = useRef<HTMLElement>(null);
  const fieldId = useId();
  useEffect(() => {
    if (focus) panel.current?.querySelector<HTMLElement>("input, textarea")?.focus();
  }, [focus]);
  if (!note && !group) return null;
  const title = note ? gettext("Note") : gettext("Group");
  return (
    <section
      ref={panel}
      className="inspector panel stack nokey"
      aria-label={title}
      onKeyDown={({ key }) => key === "Escape" && onClose()}
    >
      <header className="card-head">
        <h2 className="grow">{title}</h2>
        <IconButton icon="x" label={gettext("Close")} onClick={onClose} />
      </header>
      <div className="field">
        <label htmlFor={fieldId}>{note ? gettext("Text") : gettext("Name")}</label>
        {note && (
          <textarea
            id={fieldId}
            rows={6}
            maxLength={MAX_NOTE_CHARACTERS}
            readOnly={!canEdit}
            value={note.text}
            onChange={({ target }) => draft.edit((graph) => setNoteText(graph, note.id, target.value), id)}
          />
        )}
        {group && (
          <input
            id={fieldId}
            autoComplete="off"
            maxLength={MAX_GROUP_NAME_CHARACTERS}
            readOnly={!canEdit}
            value={group.name}
            onChange={({ target }) => draft.edit((graph) => setGroupName(graph, group.id, target.value), id)}
          />
        )}
      </div>
      <p className="hint">
        {note
          ? gettext("For your team. It changes nothing, and is never sent to Discord or to the assistant.")
          : gettext(
              "Drag its name to move its cards. To add cards, select them with the group and make a group again.",
            )}
      </p>
    </section>
  );
}
