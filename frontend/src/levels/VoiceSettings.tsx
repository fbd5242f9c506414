import { Check, Input, Section } from "./parts";
import type { Editing } from "./SettingsForm";

const cases = () =>
  [
    ["voice_when_alone", gettext("Also when alone, or only with bots")],
    ["voice_when_muted", gettext("Also when muted, or in a stage's audience")],
    ["voice_when_deafened", gettext("Also when deafened")],
    ["voice_in_afk_channel", gettext("Also in the AFK channel")],
  ] as const;

export function VoiceSettings({ draft, change, errorIn }: Editing) {
  return (
    <Section title={gettext("Voice XP")} about={gettext("Multipliers and no-XP lists apply to voice too.")}>
      <Check
        label={gettext("Members earn XP in voice channels")}
        checked={draft.voice_enabled}
        onCheck={(on) => change({ voice_enabled: on })}
      />
      {draft.voice_enabled && !draft.enabled && (
        <p className="notice warning">{gettext("Voice earns nothing while “Members earn XP by chatting” is off.")}</p>
      )}
      {(draft.voice_enabled || errorIn("voice_xp")) && (
        <div className="levels-halves">
          <Input
            label={gettext("XP per minute")}
            min={1}
            max={100_000}
            value={draft.voice_xp}
            error={errorIn("voice_xp")}
            onValue={(voice_xp) => change({ voice_xp })}
          />
          <div className="stack tight">
            {cases().map(([name, label]) => (
              <Check key={name} label={label} checked={draft[name]} onCheck={(on) => change({ [name]: on })} />
            ))}
          </div>
        </div>
      )}
    </Section>
  );
}
