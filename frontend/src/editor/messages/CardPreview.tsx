import type * as Api from "../../shared/apiTypes";
import type { Form } from "../fields/form";
import { useAnswer } from "../useAnswer";
import { Drawn, showsAnything } from "./BotMessage";

export function CardPreview({ editing: { graphId, card, sense, event } }: { editing: NonNullable<Form["editing"]> }) {
  const body = JSON.stringify({ ...event, card: card.id, graph: JSON.parse(sense) });
  const { answer, error } = useAnswer<Api.CardPreview>(`graphs/${graphId}/preview/`, body);
  if (!error && !(answer && showsAnything(answer))) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section className="card-preview discord-look" aria-label={gettext("Preview")} tabIndex={0}>
      <h3 className="hint">{gettext("Preview")}</h3>
      {error ? <p className="errorlist">{error}</p> : answer && <Drawn preview={answer} />}
    </section>
  );
}
