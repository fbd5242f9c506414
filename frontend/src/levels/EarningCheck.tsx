import { useEffect, useState } from "react";
import { ErrorNotice } from "../shared/controls";
import { useResource } from "../shared/useResource";
import { channelChoices, type Settings, usePage } from "./page";
import { MemberPicker, Section, Select } from "./parts";

export function EarningCheck({ saved }: { saved: Settings }) {
  const { base, server } = usePage();
  const channels = channelChoices(server.channels.filter((each) => each.holds_messages));
  const [member, setMember] = useState("");
  const [channel, setChannel] = useState(channels[0]?.id ?? "");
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
        <MemberPicker value={member} onValue={setMember} />
        <Select label={gettext("Channel")} choices={channels} value={channel} onValue={setChannel} />
      </div>
      <ErrorNotice error={error?.message} />
      {data && <output className={`notice ${data.earns ? "success" : "warning"}`}>{data.reasons.join(" ")}</output>}
    </Section>
  );
}
