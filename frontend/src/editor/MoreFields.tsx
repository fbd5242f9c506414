import { Button, Icon } from "../shared/controls";
import type { Field } from "./types";

/** The fields that most cards leave empty. Each joins the form when it is picked. */
export function MoreFields({ fields, onPick }: { fields: Field[]; onPick: (field: Field) => void }) {
  if (fields.length === 0) return null;
  return (
    <details className="more-fields">
      <summary>{gettext("More options")}</summary>
      <div className="row tight">
        {fields.map((field) => (
          <Button key={field.name} className="small" title={field.help} onClick={() => onPick(field)}>
            <Icon icon="plus" />
            {field.label}
          </Button>
        ))}
      </div>
    </details>
  );
}
