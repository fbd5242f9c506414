import type { View } from "./types";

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
const MARKUP = /\\.|(`{1,3})[^`].*?\1|<([@#])[&!]?(\d+)>|<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/gs;

/** Mentions become names, and timestamps become times, as Discord draws them. */
export function drawMarkup(text: string, view: View): string {
  const everything = [...view.people, ...view.roles, ...view.channels];
  return text.replace(MARKUP, (whole, _fence, sigil, id, time, style = "f") => {
    if (time) return timeInWords(Number(time), style);
    const found = id && everything.find((each) => each.id === id);
    return found ? sigil + found.name : whole;
  });
}

const BARE_ADDRESS = /\\.|(`{1,3})[^`].*?\1|\]\([^)]*\)|<https?:[^>]*>|(https?:\/\/[^\s<>|]+[^\s<>|*.,:;"')\]])/gs;

/** Discord links a bare address and reads no Markdown inside it. Plain Markdown does that only between < and >. */
export const withLinks = (text: string) =>
  text.replace(BARE_ADDRESS, (whole, _fence, address) => (address ? `<${address}>` : whole));
