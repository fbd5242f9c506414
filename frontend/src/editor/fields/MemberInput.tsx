import { useState } from "react";
import type * as Api from "../../shared/apiTypes";
import { useResource } from "../../shared/useResource";
import { type ControlProps, textOf } from "./form";

const MAX_OFFERED = 6;

/** Its value is an id. Text that is none stays as it was typed, and offers the members whom it may mean. */
export function MemberInput({ form, value, wiring, onChange }: ControlProps) {
  const text = textOf(value);
  const isId = /^\d{15,19}$/.test(text);
  const [picked, pick] = useState<Api.MemberChoice>();
  const known = picked?.id === text ? picked.name : isId ? form.memberNames?.[text] : undefined;
  const path = `servers/${form.server.id}/members/?q=${encodeURIComponent(text.slice(0, 100))}`;
  const { data, lastData = [] } = useResource<Api.MemberChoice[]>(text && !known ? path : null);
  const name = known ?? data?.find((member) => member.id === text)?.name;
  return (
    <>
      <input
        {...wiring}
        autoComplete="off"
        placeholder={gettext("A name or id")}
        value={name ?? text}
        onChange={({ target }) => onChange(target.value)}
      />
      {text && !isId && (
        <div className="row tight suggestions">
          {lastData.slice(0, MAX_OFFERED).map((member) => (
            <button
              key={member.id}
              type="button"
              className="chip"
              title={member.username}
              onClick={() => {
                pick(member);
                onChange(member.id);
              }}
            >
              {member.name}
            </button>
          ))}
          {data?.length === 0 && <p className="hint">{gettext("Nobody here has that name.")}</p>}
        </div>
      )}
    </>
  );
}
