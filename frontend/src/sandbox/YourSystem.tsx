import { Markdown } from "../shared/Markdown";
import { fill } from "../shared/text";
import type { System } from "./types";

export function YourSystem({ system }: { system: System }) {
  return (
    <section className="stack tight">
      <h2 id="system">{fill(gettext("Your system: %(name)s"), system)}</h2>
      <div className="hint">
        <Markdown text={gettext("Opt in with `/personal message-proxy`, then start a message with a member's tag.")} />
      </div>
      <ul className="members stack" aria-labelledby="system">
        {system.members.map(({ name, tag, autoproxy }) => (
          <li key={tag} className="row tight">
            <code>{tag}</code> <strong>{name}</strong>
            {autoproxy && <span className="badge accent">{gettext("Autoproxy")}</span>}
          </li>
        ))}
      </ul>
      <div className="hint">
        <Markdown
          text={gettext("You can also type `pk;edit`, `pk;reproxy` and `pk;autoproxy`, with a text or a name.")}
        />
      </div>
    </section>
  );
}
