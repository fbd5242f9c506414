import { useState } from "react";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { ErrorNotice } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { usePage } from "./page";
import { Check, Section, Table } from "./parts";
import { RoleSync } from "./RoleSync";
import { RoleTables } from "./RoleTables";
import { SecretRoles } from "./SecretRoles";

type Reward = Required<Api.RewardRole>;

export function RewardRoles() {
  const { links, editor } = usePage();
  return (
    <>
      <Section
        title={gettext("Level roles")}
        about={gettext("Reaching a level gives its role. A member who drops below that level loses it.")}
      >
        {editor && <RoleTables editor={editor} />}
        <a href={links.reward_graph}>{gettext("Add conditions and other rewards in the graph")}</a>
      </Section>
      <OtherRewards />
      <SecretRoles />
      <RoleSync />
      <Rejoining />
    </>
  );
}

/** What cards outside the table give and take for levels. */
function OtherRewards() {
  const { base, team, links } = usePage();
  const { data, error, reload } = useResource<Reward[]>(`${base}roles/?every_card=true`);
  useTeamEvents(team, ({ topic }) => ["graph", "graphs", "server", "connected"].includes(topic) && reload());
  const rewards = data?.filter((reward) => !reward.in_table) ?? [];
  return error || rewards.length ? (
    <Section title={gettext("Roles from other cards")} about={gettext("Graphs also give or take these for levels.")}>
      <ErrorNotice error={error?.message} />
      <Table label={gettext("Reward roles")} headings={[gettext("Level"), gettext("Role")]}>
        {[...rewards.entries()].map(([place, { name, level, note, action }]) => (
          <tr key={place}>
            <td className="levels-slim">{level}</td>
            <td>
              <strong>{name}</strong>{" "}
              {action === "take" && <span className="badge warning">{gettext("Taken away")}</span>}
              {note && <p className="hint">{note}</p>}
            </td>
          </tr>
        ))}
      </Table>
      <a href={links.graphs}>{gettext("All graphs")}</a>
    </Section>
  ) : null;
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
