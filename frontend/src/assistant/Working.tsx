import { useState } from "react";
import { useSetting } from "../editor/setting";
import { Button, Icon } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { fill } from "../shared/text";
import type { Busy } from "./types";

const SHOWN_CHARACTERS = 500;

export function Working({ busy, here, onStop }: { busy: Busy; here: boolean; onStop: () => void }) {
  const { user } = useSetting();
  return (
    <div className="stack tight">
      <div className="row nowrap muted">
        <Icon icon="loader-circle" className="spin" />
        <span className="grow">
          {fill(
            here ? gettext("Working for %(user)s…") : gettext("Working for %(user)s in another conversation…"),
            busy,
          )}
        </span>
        {(user.isOwner || user.id === busy.user_id) && (
          <Button className="small" onClick={onStop}>
            {gettext("Stop")}
          </Button>
        )}
      </div>
      {busy.notice && (
        <p className="hint" role="status">
          {busy.notice}
        </p>
      )}
      {here && <LiveReasoning soFar={busy.reasoning} />}
      {here &&
        busy.steering.map((text, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the same text may be sent twice
          <article key={index} className="question">
            <strong className="hint">{gettext("To be read at its next step")}</strong>
            <p>{text}</p>
          </article>
        ))}
    </div>
  );
}

/** It changes several times a second, so it comes apart from the conversation. */
function LiveReasoning({ soFar }: { soFar: string }) {
  const { team } = useSetting();
  const [streamed, setStreamed] = useState<string>();
  useTeamEvents(team, (event) => {
    if (event.topic === "reasoning") setStreamed(String(event.reasoning));
    if (event.topic === "conversation" || event.topic === "connected") setStreamed(undefined);
  });
  const reasoning = streamed ?? soFar;
  return reasoning ? (
    <p className="reasoning" aria-live="off">
      {reasoning.length > SHOWN_CHARACTERS && "…"}
      {reasoning.slice(-SHOWN_CHARACTERS)}
    </p>
  ) : null;
}
