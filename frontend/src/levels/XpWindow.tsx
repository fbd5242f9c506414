import { type FormEvent, useState } from "react";
import { api } from "../shared/api";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { Clashes, RestoredNotice } from "../shared/EditNotices";
import { useEdits } from "../shared/useEdits";
import { usePage } from "./page";
import { Check, Input } from "./parts";

type Total = { xp: number | string };
type Props = { standing: Total & { id: string; name: string }; onClose: () => void };

export function XpWindow({ standing, onClose }: Props) {
  const path = `${usePage().base}members/${standing.id}/`;
  const edits = useEdits<Total>(path, standing);
  const [rewards, setRewards] = useState(true);
  const label = gettext("Total XP");

  function save(event: FormEvent) {
    event.preventDefault();
    // The total on screen may be out of date, so it is not sent unless it was edited.
    if (!edits.isUnsaved) return onClose();
    edits.save((body) => api("PUT", path, { ...body, fire_rewards: rewards }), onClose);
  }

  function cancel() {
    edits.discard();
    onClose();
  }

  return (
    <Dialog title={standing.name || standing.id} onClose={cancel}>
      <form className="stack" onSubmit={save}>
        <RestoredNotice {...edits} />
        <Input
          label={label}
          hint={gettext("At a lower level, they lose the reward roles above it.")}
          min={0}
          value={edits.draft.xp}
          error={edits.errors.xp?.toString()}
          onValue={(xp) => edits.change({ xp })}
        />
        <Clashes edits={edits} labels={{ xp: label }} />
        <Check label={gettext("Give the rewards of the levels they gain")} checked={rewards} onCheck={setRewards} />
        <ErrorNotice error={edits.error} />
        <div className="row">
          <Button type="submit" className="primary" disabled={edits.pending}>
            {gettext("Save")}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
