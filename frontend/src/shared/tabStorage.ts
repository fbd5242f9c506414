// What was typed and not yet saved. It belongs to one person in one tab, and outlives a reload or a new sign-in.

const keyOf = (name: string) => `${document.getElementById("main")?.dataset.user} ${name}`;

export const recall = <T>(name: string): T | undefined =>
  JSON.parse(sessionStorage.getItem(keyOf(name)) ?? "null") ?? undefined;

/** With no value, it forgets. */
export function keep(name: string, value?: unknown) {
  // Removed first, so that a value too large to store leaves no older one behind.
  sessionStorage.removeItem(keyOf(name));
  try {
    if (value !== undefined) sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch (full) {
    console.warn(full);
  }
}

export const restoredText = () => gettext("Your unsaved edits were restored.");
