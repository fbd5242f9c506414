export type Named = { id: string; name: string };

const TIME_STYLES: Record<string, Intl.DateTimeFormatOptions> = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};
const UNITS = [
  ["year", 365 * 86400],
  ["month", 30 * 86400],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

function timeInWords(epochSeconds: number, style: string): string {
  const language = document.documentElement.lang;
  if (style !== "R") return new Date(epochSeconds * 1000).toLocaleString(language, TIME_STYLES[style]);
  const seconds = epochSeconds - Date.now() / 1000;
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(language).format(Math.round(seconds / length), unit);
}

// Escapes and code come first, because Discord draws nothing inside them.
const MARKUP = /\\.|(`{1,3})[^`].*?\1|<([@#])[&!]?(\d+)>|<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>|<a?(:\w+:)\d+>/gs;

/** The address of the link that stands for a mention. Nobody can type it. */
export const MENTION = `#mention-${Math.random().toString(36).slice(2)}`;

const escaped = (text: string) => text.replace(/[!-/:-@[-`{-~]/g, "\\$&");

/** Mentions become names, and timestamps become times, as Discord draws them. */
function drawMarkup(text: string, names: Named[], drawMention: (name: string) => string): string {
  return text.replace(MARKUP, (whole, _fence, sigil, id, time, style = "f", emoji = "") => {
    if (time) return timeInWords(Number(time), style);
    if (!id) return emoji || whole;
    return drawMention(sigil + (names.find((each) => each.id === id)?.name ?? gettext("unknown")));
  });
}

export const toPlainText = (text: string, names: Named[]) => drawMarkup(text, names, (name) => name);

/** A name stays text, whatever is in it. The empty space keeps a "!" before it from making the link an image. */
export const toMarkdown = (text: string, names: Named[]) =>
  drawMarkup(withLinks(text), names, (name) => `\0[${escaped(name)}](${MENTION})`).replace(/(!?)\0/g, (_whole, mark) =>
    mark ? "!\u200b" : "",
  );

/** Discord shows a line that starts with "-# " in small print, outside a block of code. */
export function paragraphsOf(text: string): { text: string; small: boolean }[] {
  const found = [];
  let start = 0;
  for (const match of text.matchAll(/```.*?```|^-# ([^\n]*)/gms)) {
    if (match[1] === undefined) continue;
    found.push({ text: text.slice(start, match.index), small: false }, { text: match[1], small: true });
    start = match.index + match[0].length;
  }
  return [...found, { text: text.slice(start), small: false }].filter((each) => each.text.trim());
}

const BARE_ADDRESS = /\\.|(`{1,3})[^`].*?\1|\]\([^)]*\)|<https?:[^>]*>|(https?:\/\/[^\s<>|]+[^\s<>|*.,:;"')\]])/gs;

/** Discord links a bare address and reads no Markdown inside it. Plain Markdown does that only between < and >. */
const withLinks = (text: string) =>
  text.replace(BARE_ADDRESS, (whole, _fence, address) => (address ? `<${address}>` : whole));
