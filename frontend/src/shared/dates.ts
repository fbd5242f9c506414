const STYLE = { weekday: "short", year: "numeric", month: "short", day: "numeric" } as const;

/** A browser may not know a zone that the server does. It then shows its own, by name. */
export function showTime(time: string, timeZone: string): string {
  const show = (zone: Intl.DateTimeFormatOptions) =>
    new Date(time).toLocaleString(document.documentElement.lang, {
      ...STYLE,
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      ...zone,
    });
  try {
    return show({ timeZone });
  } catch {
    return show({ timeZoneName: "short" });
  }
}
