import { Icon } from "../shared/controls";
import { usePage } from "./page";

/** Without `valueId`, every value. */
export function ExportLinks({ valueId }: { valueId?: number }) {
  const path = `/api/v1/${usePage().base}export/?${valueId ? `value=${valueId}&` : ""}`;
  return ["JSON", "CSV"].map((format) => (
    <a key={format} className={`button ${valueId ? "small" : ""}`} href={`${path}csv=${format === "CSV"}`} download>
      <Icon icon="download" />
      {interpolate(gettext("Export %s"), [format])}
    </a>
  ));
}
