import { useState } from "react";
import type * as Api from "./apiTypes";
import { type Entry, Picker, type PickerProps } from "./Picker";
import { useResource } from "./useResource";

type Props = Omit<PickerProps, "entries" | "onSearch"> & {
  server: string;
  value: string;
  /** The entry that chooses no member. */
  blank: string;
  /** An id may be given for someone who is not in the server. */
  takesAnyId?: boolean;
};

const MAX_SEARCH_CHARACTERS = 100;
const isId = (text: string) => /^\d{15,19}$/.test(text);

/** Its value is an id. The server does the searching, since it may have 100,000 members. */
export function MemberPicker({ server, value, blank, takesAnyId, unlisted, onPick, ...rest }: Props) {
  const [typed, setTyped] = useState<string>();
  const [picked, setPicked] = useState<Entry>();
  const text = typed?.trim();
  const path = (text: string) => `servers/${server}/members/?q=${encodeURIComponent(text)}`;
  const known = picked?.value === value ? picked.label : unlisted;
  const named = useResource<Api.MemberChoice[]>(isId(value) && !known ? path(value) : null);
  const { data, lastData = [], error } = useResource<Api.MemberChoice[]>(text === undefined ? null : path(text));
  const entries: Entry[] = lastData.map(({ id, name, username }) => ({
    value: id,
    label: name,
    detail: username,
    words: id,
  }));
  if (!text) entries.unshift({ value: "", label: blank });
  else if (takesAnyId && isId(text) && data?.length === 0) {
    entries.push({ value: text, label: text, detail: gettext("Not in this server") });
  }
  return (
    <Picker
      {...rest}
      entries={entries}
      value={value}
      maxLength={MAX_SEARCH_CHARACTERS}
      placeholder={gettext("A name or id")}
      unlisted={known ?? named.data?.find(({ id }) => id === value)?.name}
      noMatch={error?.message ?? (data ? gettext("Nobody here has that name.") : gettext("Loading…"))}
      onSearch={setTyped}
      onPick={(id) => {
        setPicked(entries.find((entry) => entry.value === id));
        onPick(id);
      }}
    />
  );
}
