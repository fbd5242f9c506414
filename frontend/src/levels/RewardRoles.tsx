import { type FormEvent, useState } from "react";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { useTabState } from "../shared/useTabState";
import { roleChoices, usePage } from "./page";
import { Check, Input, Section, Select, Table } from "./parts";
import { RoleSync } from "./RoleSync";

type Reward = Required<Api.RewardRole>;

export function RewardRoles() {
  const { base, team, links, canEdit } = usePage();
  const { data: rewards, error, reload } = useResource<Reward[]>(`${base}roles/?every_card=true`);
  useTeamEvents(team, ({ topic }) => ["graph", "server", "connected"].includes(topic) && reload());
  return (
    <>
      <Section
        title={gettext("Roles by level")}
        about={gettext("These come from the reward graph. A member who drops below a role's level loses it.")}
      >
        <ErrorNotice error={error?.message} />
        {rewards?.length === 0 && <p className="empty">{gettext("No level gives a role yet. Add one below.")}</p>}
        {Boolean(rewards?.length) && (
          <Table label={gettext("Reward roles")} headings={[gettext("Level"), gettext("Role")]}>
            {rewards?.map(({ role, name, level, note, action }, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two cards may be alike in everything
              <tr key={`${role} ${place}`}>
                <td className="levels-slim">{level}</td>
                <td>
                  <strong>{name}</strong>{" "}
                  {action === "take" && <span className="badge warning">{gettext("Taken away")}</span>}
                  {note && <p className="hint">{note}</p>}
                </td>
              </tr>
            ))}
          </Table>
        )}
        {canEdit && <NewReward onAdded={reload} />}
        <a href={links.reward_graph}>{gettext("Change or remove rewards in the graph")}</a>
      </Section>
      <RoleSync />
      <Rejoining />
    </>
  );
}

function NewReward({ onAdded }: { onAdded: () => void }) {
  const { base, server } = usePage();
  const blank = { level: "", role: "", replaces: "" };
  const [reward, setReward] = useTabState(`${base}roles/`, blank);
  const [added, setAdded] = useState(false);
  const { run, error, pending } = useAction();
  const bound = (name: keyof typeof blank) => ({
    value: reward[name],
    onValue: (value: string) => setReward({ ...reward, [name]: value }),
  });

  function add(event: FormEvent) {
    event.preventDefault();
    setAdded(false);
    run(async () => {
      await api("POST", `${base}roles/`, { ...reward, replaces: reward.replaces || null });
      setReward(blank);
      setAdded(true);
      onAdded();
    });
  }

  const roles = roleChoices(server);
  return (
    <form className="stack" onSubmit={add}>
      <div className="levels-fields">
        <Input label={gettext("At level")} min={1} max={10_000} {...bound("level")} />
        <Select label={gettext("Give")} required blank={gettext("Choose…")} choices={roles} {...bound("role")} />
        <Select label={gettext("And take away")} blank={gettext("Nothing")} choices={roles} {...bound("replaces")} />
      </div>
      <div className="row">
        <Button type="submit" disabled={pending}>
          {gettext("Add reward")}
        </Button>
        <output className="muted grow">
          {added && gettext("Added. Sync roles to give it to members who are past that level.")}
        </output>
      </div>
      <ErrorNotice error={error} />
    </form>
  );
}

function Rejoining() {
  const { base, settings, canEdit } = usePage();
  const [restores, setRestores] = useState(settings.restore_roles_on_rejoin);
  const { run, error } = useAction();

  function toggle(checked: boolean) {
    setRestores(checked);
    run(() =>
      api("PATCH", base, { restore_roles_on_rejoin: checked }).catch((refusal) => {
        setRestores(!checked);
        throw refusal;
      }),
    );
  }

  return (
    <Section
      title={gettext("Members who come back")}
      about={gettext(
        "They always keep their XP. Roles wait for Discord's membership screening, but not for another bot's verification.",
      )}
    >
      <Check
        label={gettext("Give reward roles back when a member rejoins")}
        disabled={!canEdit}
        checked={restores}
        onCheck={toggle}
      />
      <ErrorNotice error={error} />
    </Section>
  );
}
