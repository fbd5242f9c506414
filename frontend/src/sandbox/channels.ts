import { fill } from "../shared/text";
import type { Channel } from "./types";

export function titleOf({ name, kind, closed, private: isPrivate }: Channel): string {
  const lock = isPrivate ? "🔒 " : "";
  const sign = { text: `${lock}#`, voice: `${lock}🔊 `, thread: lock || "🧵 " }[kind];
  return sign + (closed ? fill(gettext("%(name)s (closed)"), { name }) : name);
}
