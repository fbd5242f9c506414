import { type FormEvent, useEffect, useState } from "react";
import { api } from "../shared/api";
import type { RankCardShape } from "../shared/apiTypes";
import { Button, ErrorNotice } from "../shared/controls";
import { Clashes, RestoredNotice } from "../shared/EditNotices";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useEdits } from "../shared/useEdits";
import { useTabState } from "../shared/useTabState";
import { usePage } from "./page";
import { Check, type Choice, Field, Input, SaveRow, Section, Select } from "./parts";
import { upload } from "./upload";

type Style = Required<RankCardShape>;
export type RankCardProps = {
  style: Style;
  themes: Choice[];
  maxBytes: number;
  missingFonts: string[];
  installFonts: string;
};

const PREVIEW_AFTER_MS = 200;

export function RankCard() {
  const { base, canEdit, rankCard } = usePage();
  const { style, themes, missingFonts, installFonts } = rankCard as RankCardProps;
  const path = `${base}rank-card/`;
  const edits = useEdits(path, style);
  const { saved, draft, change } = edits;
  const [name, setName] = useTabState(`${path}name`);
  const [uploads, setUploads] = useState(0);
  const wanted = `${new URLSearchParams({ theme: draft.theme, color: draft.color, name: name.trim() || "Tomori" })}`;
  const [shown, setShown] = useState(wanted);

  // Dragging through the colours would otherwise ask for a picture at each step.
  useEffect(() => {
    const timer = setTimeout(() => setShown(wanted), PREVIEW_AFTER_MS);
    return () => clearTimeout(timer);
  }, [wanted]);

  function save(event: FormEvent) {
    event.preventDefault();
    edits.save((body) => api("PATCH", path, body));
  }

  const labels = { theme: gettext("Theme"), color: gettext("Colour") };
  return (
    <>
      <RestoredNotice {...edits} />
      <Section
        title={gettext("Rank card")}
        about={gettext("/rank answers with this picture, or with text where the bot may not attach files.")}
      >
        <img
          className="rank-card"
          src={`/api/v1/${path}preview/?${shown}&uploads=${uploads}`}
          alt={gettext("An example of a rank card")}
          width={900}
          height={260}
        />
        <div className="levels-halves">
          <Input
            label={gettext("Try a name")}
            type="text"
            dir="auto"
            required={false}
            value={name}
            onValue={(typed) => setName([...typed].slice(0, 64).join(""))}
          />
        </div>
        {missingFonts.length > 0 && (
          <p className="notice warning">
            {fill(
              gettext(
                "This machine has no font for: %(scripts)s. Members with such a name see their username on the card. Whoever runs Tomori can install the Noto fonts, and restart:",
              ),
              { scripts: missingFonts.join(", ") },
            )}{" "}
            <code>{installFonts}</code>
          </p>
        )}
      </Section>
      <form onSubmit={save}>
        <fieldset className="panel stack" disabled={!canEdit}>
          <div className="levels-halves">
            <Select
              label={labels.theme}
              choices={themes}
              value={draft.theme}
              onValue={(theme) => change({ theme: theme as Style["theme"] })}
            />
            <Input label={labels.color} type="color" value={draft.color} onValue={(color) => change({ color })} />
          </div>
          <Check
            label={gettext("Members may choose their own colour, with /rank-color")}
            checked={draft.members_choose_color}
            onCheck={(members_choose_color) => change({ members_choose_color })}
          />
          <Clashes edits={edits} labels={labels} names={themes} />
          <SaveRow {...edits} wasSaved={saved !== style} />
        </fieldset>
      </form>
      <Background path={`${path}background/`} onChange={() => setUploads((count) => count + 1)} />
    </>
  );
}

function Background({ path, onChange }: { path: string; onChange: () => void }) {
  const { canEdit, rankCard } = usePage();
  const { style, maxBytes } = rankCard as RankCardProps;
  const [isSet, setIsSet] = useState(style.background_bytes > 0);
  const { run, error, pending } = useAction();
  const size = maxBytes / 2 ** 20;

  function show({ background_bytes }: Style) {
    setIsSet(background_bytes > 0);
    onChange();
  }

  function send(input: HTMLInputElement) {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    run(async () => {
      if (file.size > maxBytes) throw new Error(fill(gettext("A background may be at most %(size)s MB."), { size }));
      show(await upload<Style>(path, [file], () => {}));
    });
  }

  return (
    <Section
      title={gettext("Background")}
      about={gettext(
        "It is used at once: cut to 900 × 260, and veiled in the theme's colour so that text stays clear.",
      )}
    >
      <Field label={gettext("Picture")} hint={fill(gettext("PNG, JPEG, WebP or GIF, up to %(size)s MB."), { size })}>
        {(wiring) => (
          <input
            {...wiring}
            type="file"
            accept="image/png,image/jpeg,image/webp,image/gif"
            disabled={!canEdit || pending}
            onChange={(event) => send(event.target)}
          />
        )}
      </Field>
      <ErrorNotice error={error} />
      {isSet && canEdit && (
        <div className="row">
          <Button
            className="danger"
            disabled={pending}
            onClick={() => run(() => api<Style>("DELETE", path).then(show))}
          >
            {gettext("Remove the background")}
          </Button>
        </div>
      )}
    </Section>
  );
}
