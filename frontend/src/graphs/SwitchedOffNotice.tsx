import { useSetting } from "../editor/setting";
import { Button, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import type { GraphSettings } from "./useGraphSettings";
import { useSwitch } from "./useSwitch";

export function SwitchedOffNotice({ settings, hasEdits }: { settings: GraphSettings; hasEdits: boolean }) {
  const { id, canEdit } = useSetting();
  const { switchTo, window } = useSwitch();
  const { run, error, pending } = useAction();
  if (settings.isDeleted) return <ErrorNotice error={gettext("This graph has been deleted.")} />;
  return settings.enabled ? null : (
    <div className="notice warning row">
      <p className="grow">
        {gettext("This graph is switched off, so no event runs it.")} {hasEdits && gettext("Save your edits first.")}
      </p>
      <Button
        className="small"
        disabled={!canEdit || hasEdits || pending}
        onClick={() => run(() => switchTo(id, true).then(settings.reload))}
      >
        {gettext("Switch on")}
      </Button>
      <ErrorNotice error={error} />
      {window}
    </div>
  );
}
