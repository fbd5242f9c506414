import { ClashNotice } from "../shared/EditNotices";
import { fill } from "../shared/text";
import { useResource } from "../shared/useResource";
import { cardName, isBlank, showValue, typeOf, useSetting } from "./setting";
import type { Card } from "./types";
import type { Draft } from "./useDraft";

/** Who saved the versions after `since`, up to `version`. */
function useSavedBy(since: number, version: number): string {
  const { id } = useSetting();
  const { data = [] } = useResource<{ number: number; author: string | null }[]>(
    `graphs/${id}/versions/?before=${version + 1}`,
  );
  const names = new Set(data.flatMap(({ number, author }) => (number > since && author ? [author] : [])));
  return names.size
    ? fill(gettext("Saved meanwhile by %(names)s."), { names: [...names].join(", ") })
    : gettext("This changed while you were editing.");
}

export function MergedNotice({ since, version }: { since: number; version: number }) {
  return (
    <p className="notice" role="status">
      {useSavedBy(since, version)} {gettext("That version is now merged with your unsaved edits.")}
    </p>
  );
}

export function GraphClashes({ draft }: { draft: Draft }) {
  const setting = useSetting();
  const savedBy = useSavedBy(draft.base.version, (draft.newer ?? draft.base).version);
  return (
    <div className="clashes">
      {draft.clashes.map((clash) => {
        if (clash.texts) {
          const { title, mine, theirs } = clash.texts;
          const show = (text?: string) => (text === undefined ? gettext("It is deleted") : text || gettext("Nothing"));
          return (
            <ClashNotice
              key={clash.key}
              title={`${title} — ${savedBy}`}
              theirs={show(theirs)}
              mine={show(mine)}
              onSettle={(side) => draft.settle(clash, side)}
            />
          );
        }
        const card = (clash.mine ?? clash.theirs) as Card;
        const type = typeOf(card, setting.catalogue);
        const field = type.fields.find(({ name }) => name === clash.field);
        function show(side?: Card) {
          if (!side) return gettext("The card is deleted");
          if (!field) return cardName(side, setting);
          const value = side.fields[field.name];
          return isBlank(value) ? gettext("Nothing") : showValue(field, value, setting.server);
        }
        return (
          <ClashNotice
            key={clash.key}
            title={`${[`${type.label} (${card.id})`, field?.label].filter(Boolean).join(" · ")} — ${savedBy}`}
            theirs={show(clash.theirs)}
            mine={show(clash.mine)}
            onSettle={(side) => draft.settle(clash, side)}
          />
        );
      })}
    </div>
  );
}
