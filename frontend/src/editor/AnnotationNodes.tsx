import type { NodeProps } from "@xyflow/react";
import { memo } from "react";
import { groupName } from "./annotations";
import type { FrameNodeType, NoteNodeType } from "./nodes";

export const NoteNode = memo(({ data: { note } }: NodeProps<NoteNodeType>) => (
  <p className="sticky-note nokey">{note.text || <span className="muted">{gettext("Empty note")}</span>}</p>
));

export const FrameNode = memo(({ data: { group } }: NodeProps<FrameNodeType>) => (
  <div className="group-frame">
    <strong className="clip nokey">{groupName(group)}</strong>
  </div>
));
