import { useSetting } from "../editor/setting";
import { Button } from "../shared/controls";
import type { Agent, Conversation } from "./types";

type Props = {
  conversation: Conversation;
  agents: Agent[];
  isCommand: boolean;
  onAgent: (agent: number) => void;
  onPick: (text: string) => void;
};

export function Welcome({ conversation, agents, isCommand, onAgent, onPick }: Props) {
  const { team } = useSetting();
  const example = isCommand
    ? gettext("Thank boosters, and tell everyone else how to boost")
    : gettext("The Veteran role at level 25, boosters only");
  return (
    <div className="welcome stack">
      <h2>{gettext("Describe what should happen")}</h2>
      <p className="muted">
        {gettext("The assistant proposes an edit. Nothing changes until a person reviews and applies it.")}
      </p>
      <Button onClick={() => onPick(example)}>{example}</Button>
      {agents.length > 1 && (
        <div className="field">
          <label htmlFor="agent">{gettext("Agent")}</label>
          <select id="agent" value={conversation.agent.id} onChange={(event) => onAgent(Number(event.target.value))}>
            {agents.map((agent) => (
              <option key={agent.id} value={agent.id}>
                {agent.name}
              </option>
            ))}
          </select>
        </div>
      )}
      <a className="hint" href={`/teams/${team}/agents/`} target="_blank" rel="noopener">
        {gettext("Make your own agents and commands")}
      </a>
    </div>
  );
}
