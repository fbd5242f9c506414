/** Fills %(name)s in text that gettext has translated. */
export const fill = (text: string, values: object) => interpolate(text, { ...values }, true);

export const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** For search boxes: case and accents do not count. */
export const contains = (text: string, search: string) => plain(text).includes(plain(search.trim()));

export const cssColor = (color: number) => (color ? `#${color.toString(16).padStart(6, "0")}` : "var(--muted)");
