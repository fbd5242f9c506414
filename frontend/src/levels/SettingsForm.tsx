import type { FormEvent } from "react";
import { TemplateInput } from "../editor/fields/TemplateInput";
import { api } from "../shared/api";
import { Clashes, RestoredNotice } from "../shared/EditNotices";
import { channelEntries } from "../shared/serverEntries";
import { useEdits } from "../shared/useEdits";
import { CurveEditor } from "./CurveEditor";
import { EarningCheck } from "./EarningCheck";
import { channelChoices, roleChoices, type Settings, unlistedChannels, usePage } from "./page";
import { Check, Choose, Field, Input, SaveRow, Section, Select } from "./parts";
import { RuleList } from "./RuleList";
import { ScheduledMultipliers } from "./ScheduledMultipliers";
import { VoiceSettings } from "./VoiceSettings";

export type Editing = {
  draft: Settings;
  change: (changes: Partial<Settings>) => void;
  errorIn: (name: keyof Settings) => string | undefined;
};

const textsIn = (value: unknown): string[] =>
  typeof value === "object" && value ? Object.values(value).flatMap(textsIn) : [String(value)];

const announcementPlaces = () => [
  { id: "off", name: gettext("Off") },
  { id: "same_channel", name: gettext("Where the member was chatting") },
  { id: "channel", name: gettext("In one channel") },
  { id: "dm", name: gettext("By DM") },
];

const roleStackings = () => [
  { id: "largest", name: gettext("The largest counts") },
  { id: "smallest", name: gettext("The smallest counts") },
  { id: "highest", name: gettext("The highest role counts") },
  { id: "add", name: gettext("Add the bonuses") },
  { id: "multiply", name: gettext("Multiply them") },
];

const channelStackings = () => [
  { id: "multiply", name: gettext("Multiply them") },
  { id: "add", name: gettext("Add the bonuses") },
  { id: "largest", name: gettext("The largest counts") },
  { id: "channel", name: gettext("The channel counts") },
  { id: "role", name: gettext("The role counts") },
];

/** A tick has only two values, so it cannot clash. */
const labels = () => ({
  xp_min: gettext("Least XP per message"),
  xp_max: gettext("Most XP per message"),
  cooldown_seconds: gettext("Cooldown in seconds"),
  multiplier: gettext("Server multiplier"),
  role_multipliers: gettext("Multiplier"),
  channel_multipliers: gettext("Multiplier"),
  role_stacking: gettext("Several roles"),
  channel_stacking: gettext("A role and a channel"),
  scheduled_multipliers: gettext("Scheduled multipliers"),
  voice_xp: gettext("XP per minute"),
  no_xp_roles: gettext("No XP"),
  no_xp_channels: gettext("No XP"),
  curve_coefficients: gettext("Curve"),
  curve_rounding: gettext("Round to"),
  max_level: gettext("Highest level"),
  announce: gettext("Announce"),
  announce_channel: gettext("Announcement channel"),
  announce_text: gettext("Message"),
});

export function SettingsForm() {
  const { base, canEdit, server, settings, publicLeaderboard } = usePage();
  const edits = useEdits(base, settings);
  const { saved, draft, errors, isUnsaved } = edits;
  const editing: Editing = {
    draft,
    change: edits.change,
    errorIn: (name) => (name in errors ? textsIn(errors[name]).join(" ") : undefined),
  };
  const { change, errorIn } = editing;
  const bound = (name: "xp_min" | "xp_max" | "cooldown_seconds" | "multiplier") => ({
    value: draft[name],
    error: errorIn(name),
    onValue: (value: string) => change({ [name]: value }),
  });

  function save(event: FormEvent) {
    event.preventDefault();
    edits.save((body) => api("PATCH", base, body));
  }

  const names = [
    ...roleChoices(server),
    ...channelChoices(server.channels),
    ...announcementPlaces(),
    ...roleStackings(),
    ...channelStackings(),
  ];
  return (
    <>
      <RestoredNotice {...edits} />
      <form onSubmit={save}>
        <fieldset className="stack" disabled={!canEdit}>
          <Section title={gettext("Earning XP")} about={gettext("Bots and webhooks never earn XP.")}>
            <Check
              label={gettext("Members earn XP by chatting")}
              checked={draft.enabled}
              onCheck={(enabled) => change({ enabled })}
            />
            <div className="levels-fields">
              <Input label={gettext("Least XP per message")} min={0} max={100_000} {...bound("xp_min")} />
              <Input label={gettext("Most XP per message")} min={0} max={100_000} {...bound("xp_max")} />
              <Input
                label={gettext("Cooldown in seconds")}
                hint={gettext("A member earns XP at most once in this time.")}
                min={0}
                {...bound("cooldown_seconds")}
              />
              <Input label={gettext("Server multiplier")} min={0.01} max={100} step="any" {...bound("multiplier")} />
            </div>
          </Section>
          <VoiceSettings {...editing} />
          <Section
            title={gettext("Multipliers and no-XP lists")}
            about={gettext("Threads follow their channel, and channels their category. “No XP” always wins.")}
          >
            <div className="levels-halves">
              <RuleList kind="role" label={gettext("Add a role")} choices={roleChoices(server)} {...editing} />
              <RuleList
                kind="channel"
                label={gettext("Add a channel or category")}
                choices={channelChoices(server.channels)}
                {...editing}
              />
              <Select
                label={gettext("Several roles")}
                choices={roleStackings()}
                value={draft.role_stacking}
                onValue={(value) => change({ role_stacking: value as Settings["role_stacking"] })}
              />
              <Select
                label={gettext("A role and a channel")}
                choices={channelStackings()}
                value={draft.channel_stacking}
                onValue={(value) => change({ channel_stacking: value as Settings["channel_stacking"] })}
              />
            </div>
          </Section>
          <ScheduledMultipliers {...editing} />
          <CurveEditor {...editing} />
          <Announcements {...editing} />
          <Section
            title={gettext("Public leaderboard")}
            about={gettext("It shows names, levels and XP. Members keep themselves off it with /personal leaderboard.")}
          >
            <Check
              label={gettext("Anyone with the link can open the leaderboard")}
              checked={draft.public_leaderboard}
              onCheck={(public_leaderboard) => change({ public_leaderboard })}
            />
            {saved.public_leaderboard && (
              <a className="clip" href={publicLeaderboard}>
                {publicLeaderboard}
              </a>
            )}
          </Section>
          <Clashes edits={edits} labels={labels()} names={names} />
          <SaveRow {...edits} wasSaved={saved !== settings} className={`levels-save ${isUnsaved ? "unsaved" : ""}`} />
        </fieldset>
      </form>
      <EarningCheck saved={saved} />
    </>
  );
}

function Announcements({ draft, change, errorIn }: Editing) {
  const { server, placeholders, defaultAnnouncement, announcementTrouble } = usePage();
  return (
    <Section title={gettext("Level-up announcements")}>
      {announcementTrouble && (
        <p className="notice warning">
          {gettext("The latest announcement was not posted.")} {announcementTrouble}
        </p>
      )}
      <div className="levels-halves">
        <Select
          label={gettext("Announce")}
          choices={announcementPlaces()}
          value={draft.announce}
          onValue={(announce) => change({ announce: announce as Settings["announce"] })}
        />
        {draft.announce === "channel" && (
          <Choose
            label={gettext("Announcement channel")}
            entries={channelEntries(server.channels, true)}
            unlisted={
              unlistedChannels(server).find(({ id }) => id === draft.announce_channel)?.name ??
              gettext("Deleted in Discord")
            }
            value={draft.announce_channel ?? ""}
            error={errorIn("announce_channel")}
            onValue={(channel) => change({ announce_channel: channel || null })}
          />
        )}
      </div>
      {draft.announce !== "off" && (
        <Field label={gettext("Message")} error={errorIn("announce_text")}>
          {(wiring) => (
            <TemplateInput
              {...wiring}
              value={draft.announce_text}
              placeholder={defaultAnnouncement}
              placeholders={placeholders}
              onText={(text) => change({ announce_text: text })}
            />
          )}
        </Field>
      )}
    </Section>
  );
}
