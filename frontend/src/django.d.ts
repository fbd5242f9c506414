// Django's /translations.js defines these on every page.
declare function gettext(text: string): string;
declare function pgettext(context: string, text: string): string;
declare function ngettext(one: string, many: string, count: number): string;
declare function interpolate(text: string, values: unknown[]): string;
declare function interpolate(text: string, values: Record<string, unknown>, named: true): string;
