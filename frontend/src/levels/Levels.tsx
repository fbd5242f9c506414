import { Imports } from "./Imports";
import { Leaderboard } from "./Leaderboard";
import { PageContext, type PageProps } from "./page";
import { RankCard } from "./RankCard";
import { RewardRoles } from "./RewardRoles";
import { SettingsForm } from "./SettingsForm";
import "./levels.css";

export function Levels(props: PageProps) {
  const tabs = [
    { name: "level_settings", label: gettext("Settings"), Page: SettingsForm },
    { name: "level_roles", label: gettext("Reward roles"), Page: RewardRoles },
    { name: "level_rank_card", label: gettext("Rank card"), Page: RankCard },
    { name: "level_import", label: gettext("Import and export"), Page: Imports },
  ] as const;
  const tab = tabs.find(({ name }) => name === props.page);
  return (
    <PageContext value={props}>
      <div className="stack levels">
        <h1>{tab ? gettext("Levels") : gettext("Leaderboard")}</h1>
        {tab && (
          <nav className="levels-tabs" aria-label={gettext("Levels")}>
            {tabs.map(({ name, label }) => (
              <a key={name} href={props.links[name]} aria-current={name === props.page ? "page" : undefined}>
                {label}
              </a>
            ))}
          </nav>
        )}
        {tab && !props.canEdit && (
          <p className="notice">
            {gettext("You may not change this server. Ask the team's owner for the right to edit it.")}
          </p>
        )}
        {tab ? <tab.Page /> : <Leaderboard />}
      </div>
    </PageContext>
  );
}
