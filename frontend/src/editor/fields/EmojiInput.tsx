import { type ControlProps, textOf } from "./form";

const COMMON = ["👍", "👎", "✅", "❌", "⭐", "🎉", "❤️", "🎫", "🔔", "📌"];

export function EmojiInput({ value, wiring, onChange }: ControlProps) {
  const listId = `${wiring.id}-common`;
  return (
    <>
      <input
        {...wiring}
        type="text"
        autoComplete="off"
        autoCapitalize="off"
        list={listId}
        placeholder={gettext("🎉 or :tada:")}
        value={textOf(value)}
        onChange={({ target }) => onChange(target.value)}
      />
      <datalist id={listId}>
        {COMMON.map((emoji) => (
          <option key={emoji} value={emoji} />
        ))}
      </datalist>
    </>
  );
}
