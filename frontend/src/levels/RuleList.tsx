import { useState } from "react";
import { Button, IconButton } from "../shared/controls";
import { channelEntries, roleEntries } from "../shared/serverEntries";
import { fill } from "../shared/text";
import { unlistedChannels, usePage } from "./page";
import { Check, type Choice, Choose } from "./parts";
import type { Editing } from "./SettingsForm";

type Props = Editing & { kind: "role" | "channel"; label: string; choices: Choice[] };

/** One list shows both the multipliers and the no-XP list of roles, or of channels. */
export function RuleList({ kind, label, choices, draft, change, errorIn }: Props) {
  const [chosen, setChosen] = useState("");
  const [multipliers, noXp] = [draft[`${kind}_multipliers`], draft[`no_xp_${kind}s`]];
  const listed = [...new Set([...Object.keys(multipliers), ...noXp])].sort();
  const { server } = usePage();
  const entries = kind === "role" ? roleEntries(server.roles) : channelEntries(server.channels);
  const named = [...choices, ...unlistedChannels(server)];
  const nameOf = (id: string) => named.find((each) => each.id === id)?.name ?? gettext("Deleted in Discord");

  function set(id: string, rule: number | string | "none" | null) {
    const { [id]: _old, ...others } = multipliers;
    change({
      [`${kind}_multipliers`]: rule === null || rule === "none" ? others : { ...others, [id]: rule },
      [`no_xp_${kind}s`]: [...noXp.filter((each) => each !== id), ...(rule === "none" ? [id] : [])],
    });
  }

  function add() {
    set(chosen, 2);
    setChosen("");
  }

  return (
    <div className="stack tight">
      <div className="levels-adder">
        <Choose
          label={label}
          entries={entries.filter(({ value }) => !listed.includes(value))}
          value={chosen}
          error={errorIn(`${kind}_multipliers`) ?? errorIn(`no_xp_${kind}s`)}
          onValue={setChosen}
        />
        <Button disabled={!chosen} onClick={add}>
          {gettext("Add")}
        </Button>
      </div>
      {listed.map((id) => (
        <fieldset key={id} className="row nowrap levels-rule" aria-label={nameOf(id)}>
          <span className="grow clip">{nameOf(id)}</span>
          {!noXp.includes(id) && (
            <>
              <span aria-hidden="true">×</span>
              <input
                type="number"
                required
                min={0.01}
                max={100}
                step="any"
                aria-label={gettext("Multiplier")}
                value={multipliers[id]}
                onChange={(event) => set(id, event.target.value)}
              />
            </>
          )}
          <Check label={gettext("No XP")} checked={noXp.includes(id)} onCheck={(on) => set(id, on ? "none" : 1)} />
          <IconButton
            icon="x"
            label={fill(gettext("Remove %(name)s"), { name: nameOf(id) })}
            onClick={() => set(id, null)}
          />
        </fieldset>
      ))}
    </div>
  );
}
