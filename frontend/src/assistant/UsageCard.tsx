import { IconButton } from "../shared/controls";
import type { Usage } from "./types";

const number = (value: number) => value.toLocaleString(document.documentElement.lang, { maximumFractionDigits: 4 });

export function UsageCard({ usage, onClose }: { usage: Usage; onClose: () => void }) {
  const { models } = usage;
  const total = (of: "input_tokens" | "output_tokens" | "credits") => models.reduce((sum, each) => sum + each[of], 0);
  const sum = {
    model: gettext("Total"),
    input_tokens: total("input_tokens"),
    output_tokens: total("output_tokens"),
    credits: total("credits"),
    estimated: models.some((each) => each.estimated),
  };
  return (
    <section className="notice usage stack tight" aria-label={gettext("Usage of this conversation")}>
      <div className="row nowrap">
        <strong className="grow">{gettext("Usage of this conversation")}</strong>
        <IconButton icon="x" label={gettext("Dismiss")} onClick={onClose} />
      </div>
      {models.length === 0 ? (
        <p>{gettext("No model has been called yet: 0 tokens and 0 credits.")}</p>
      ) : (
        <div className="table">
          <table>
            <thead>
              <tr>
                <th>{gettext("Model")}</th>
                <th className="number">{gettext("Tokens in")}</th>
                <th className="number">{gettext("Tokens out")}</th>
                <th className="number">{gettext("Credits")}</th>
              </tr>
            </thead>
            <tbody>
              {(models.length > 1 ? [...models, sum] : models).map((row) => (
                <tr key={row.model}>
                  <td>{row.estimated ? `${row.model} *` : row.model}</td>
                  <td className="number">{number(row.input_tokens)}</td>
                  <td className="number">{number(row.output_tokens)}</td>
                  <td className="number">{number(row.credits)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {sum.estimated && (
        <p className="hint">{gettext("* Partly estimated: the endpoint did not report its counts.")}</p>
      )}
      <p className="hint">
        {gettext("Only you see this.")} <a href={usage.dashboard}>{gettext("Open the usage dashboard")}</a>
      </p>
    </section>
  );
}
