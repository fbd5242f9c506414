import { Button, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import type { Post } from "./CommandForm";
import type { Person, View } from "./types";

// With more than this, only the open channel has a button.
const FEW = 4;

export function Voice({ view, person, post }: { view: View; person: Person; post: Post }) {
  const { run, error } = useAction();
  const { voice, muted, deafened } = person;
  const all = view.channels.filter(({ kind }) => kind === "voice");
  const offered = all.filter(({ id }) => all.length <= FEW || id === view.channel || id === voice);
  const turn = (switches: object) => run(() => post("voice-switches", switches));
  return (
    <>
      <div className="row tight">
        {offered.map(({ id, name }) => (
          <Button key={id} className="small" onClick={() => run(() => post("voice", { to: id === voice ? null : id }))}>
            <span className="clip">
              {fill(id === voice ? gettext("Leave voice: %(name)s") : gettext("Join voice: %(name)s"), { name })}
            </span>
          </Button>
        ))}
        {voice && (
          <>
            <Button className="small" onClick={() => turn({ self_mute: !muted, self_deaf: false })}>
              {muted ? gettext("Unmute") : gettext("Mute")}
            </Button>
            <Button className="small" onClick={() => turn({ self_mute: !deafened, self_deaf: !deafened })}>
              {deafened ? gettext("Undeafen") : gettext("Deafen")}
            </Button>
          </>
        )}
        {all.length > FEW && !offered.length && <p className="hint">{gettext("Open a voice channel to join it.")}</p>}
      </div>
      <ErrorNotice error={error} />
    </>
  );
}

export function VoiceBadges({ view, person: { voice, muted, deafened } }: { view: View; person: Person }) {
  return voice ? (
    <>
      <span className="badge">{gettext("In voice")}</span>
      {voice === view.afk_channel && <span className="badge">{gettext("AFK")}</span>}
      {muted && <span className="badge">{deafened ? gettext("Deafened") : gettext("Muted")}</span>}
    </>
  ) : null;
}
