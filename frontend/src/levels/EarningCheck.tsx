import { useEffect, useState } from "react";
import { ErrorNotice } from "../shared/controls";
import { MemberPicker } from "../shared/MemberPicker";
import { channelEntries } from "../shared/serverEntries";
import { useResource } from "../shared/useResource";
import { type Settings, usePage } from "./page";
import { Choose, Field, Section } from "./parts";

export function EarningCheck({ saved }: { saved: Settings }) {
  const { base, server } = usePage();
  const channels = channelEntries(server.channels.filter((each) => each.holds_messages));
  const [member, setMember] = useState("");
  const [channel, setChannel] = useState(channels[0]?.value ?? "");
  const path = member && channel ? `${base}earning/?member=${member}&channel=${channel}` : null;
  const { data, error, reload } = useResource<{ earns: boolean; reasons: string[] }>(path);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the answer changes when the settings are saved
  useEffect(() => void reload(), [saved, reload]);
  return (
    <Section
      title={gettext("Why is someone not earning XP?")}
      about={gettext("Choose a member and a channel to see which of the saved rules apply.")}
    >
      <div className="levels-fields">
        <Field label={gettext("Member")}>
          {(wiring) => (
            <MemberPicker {...wiring} server={server.id} value={member} blank={gettext("Choose…")} onPick={setMember} />
          )}
        </Field>
        <Choose label={gettext("Channel")} entries={channels} value={channel} onValue={setChannel} />
      </div>
      <ErrorNotice error={error?.message} />
      {data && <output className={`notice ${data.earns ? "success" : "warning"}`}>{data.reasons.join(" ")}</output>}
    </Section>
  );
}
