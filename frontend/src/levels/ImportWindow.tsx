import { useEffect, useState } from "react";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { grouped, usePage } from "./page";
import { Check, Progress, Select, Table } from "./parts";

export type XpImport = Required<Api.XpImportShape> & { state: Exclude<Api.ImportState, "reading"> };

type Preview = Api.ImportPreview;

export function ImportWindow({ item, onClose }: { item: XpImport; onClose: () => void }) {
  const { base, canEdit, presets } = usePage();
  const path = `${base}imports/${item.id}/`;
  const [levelling, setLevelling] = useState({ mode: "replace", curve: "auto" });
  const [brings, setBrings] = useState({ rewards: true, settings: false, other_server: false });
  const [answer, setAnswer] = useState<{ to: object; preview?: Preview; error?: string }>();
  const { run, error, pending } = useAction();
  const preview = answer?.preview;
  const isCurrent = answer?.to === levelling;

  useEffect(() => {
    let wanted = true;
    api<Preview>("POST", `${path}preview/`, levelling).then(
      (found) => wanted && setAnswer({ to: levelling, preview: found }),
      (refusal) => wanted && setAnswer({ to: levelling, error: refusal.message }),
    );
    return () => {
      wanted = false;
    };
  }, [path, levelling]);

  const modes = [
    { id: "replace", name: gettext("Replace their XP") },
    { id: "add", name: gettext("Add to their XP") },
  ];
  const own = gettext("Keep this server's");
  const curves = [
    ...(preview?.file_curve
      ? [
          { id: "file", name: fill(gettext("The file's: %(name)s"), { name: preview.file_curve }) },
          { id: "keep", name: own },
        ]
      : [{ id: "file", name: own }]),
    ...presets.map(({ key, name }) => ({ id: key, name })),
  ];
  const curve = levelling.curve === "auto" ? (preview?.curve ?? "file") : levelling.curve;
  const isReady = preview && isCurrent && (brings.other_server || !preview.from_other_server);
  const apply = () => run(() => api("POST", `${path}apply/`, { ...levelling, curve, ...brings }).then(onClose));
  const footer = (
    <>
      <ErrorNotice error={error} />
      <div className="row">
        <Button className="primary" disabled={!canEdit || !isReady || pending} onClick={apply}>
          {gettext("Import")}
        </Button>
        <Button onClick={onClose}>{gettext("Not now")}</Button>
      </div>
    </>
  );
  return (
    <Dialog wide title={item.file_name} onClose={onClose} footer={footer}>
      <div className="levels-halves">
        <Select
          label={gettext("Members in the file")}
          hint={gettext("Everyone else keeps their XP.")}
          choices={modes}
          value={levelling.mode}
          onValue={(mode) => setLevelling({ ...levelling, mode })}
        />
        <Select
          label={gettext("Level curve")}
          hint={preview?.file_curve ? "" : gettext("Choose the bot that made the file, so that levels stay the same.")}
          choices={curves}
          value={curve}
          onValue={(curve) => setLevelling({ ...levelling, curve })}
        />
      </div>
      <ErrorNotice error={answer?.error} />
      {levelling.curve === "auto" && curve === "keep" && (
        <p className="notice warning">
          {gettext("This server's curve is kept, because the file's would move members who are not in the file.")}
        </p>
      )}
      {preview?.from_other_server && (
        <div className="notice warning">
          <Check
            label={gettext("This file comes from another Discord server. Import it here anyway")}
            checked={brings.other_server}
            onCheck={(other_server) => setBrings({ ...brings, other_server })}
          />
        </div>
      )}
      {preview?.notes.map((note) => (
        <p key={note} className="notice warning">
          {note}
        </p>
      ))}
      {preview && preview.rule_changes.length > 0 && (
        <div className="stack tight">
          <Check
            label={gettext("Replace this server's XP rules with the file's")}
            checked={brings.settings}
            onCheck={(settings) => setBrings({ ...brings, settings })}
          />
          <Table label={gettext("XP rules")} headings={[gettext("Rule"), gettext("Now"), gettext("In the file")]}>
            {preview.rule_changes.map((each, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two roles may have one name
              <tr key={place}>
                <td>{each.name}</td>
                <td>{each.old}</td>
                <td>{each.new}</td>
              </tr>
            ))}
          </Table>
        </div>
      )}
      {preview && preview.rewards.length > 0 && (
        <div>
          <Check
            label={gettext("Add its role rewards to the reward graph")}
            checked={brings.rewards}
            onCheck={(rewards) => setBrings({ ...brings, rewards })}
          />
          <ul className="hint">
            {preview.rewards.map(({ level, name, left_out }) => (
              <li key={`${level} ${name}`}>
                {fill(gettext("Level %(level)s: %(name)s"), { level, name })}{" "}
                {left_out && <span className="badge warning">{gettext("Left out")}</span>} {left_out}
              </li>
            ))}
          </ul>
        </div>
      )}
      {!isCurrent && <Progress label={gettext("Working out the levels…")} />}
      {isCurrent && preview && <LevelChanges preview={preview} bots={item.bots} />}
    </Dialog>
  );
}

function LevelChanges({ preview, bots }: { preview: Preview; bots: number }) {
  const figures = [
    [gettext("Go up a level or more"), preview.up, true],
    [gettext("Go down"), preview.down, true],
    [gettext("Stay at their level"), preview.same, true],
    [gettext("Others moved by the curve"), preview.others_moved, false],
    [gettext("Bots left out"), bots, false],
  ] as const;
  return (
    <>
      <dl className="levels-figures">
        {figures
          .filter(([, count, always]) => count || always)
          .map(([label, count]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{grouped(count)}</dd>
            </div>
          ))}
      </dl>
      <h3>{gettext("The top of the file")}</h3>
      <Table
        label={gettext("The top of the file")}
        headings={[gettext("Member"), `#${gettext("Level")}`, `#${gettext("XP")}`]}
      >
        {preview.examples.map((each) => (
          <tr key={each.id}>
            <td>{each.name || each.id}</td>
            <td className="number">{`${each.old_level} → ${each.level}`}</td>
            <td className="number">{`${grouped(each.old_xp)} → ${grouped(each.xp)}`}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}
