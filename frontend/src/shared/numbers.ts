/** A number box that holds "1e" reports that it is empty, which would be saved as no number at all. */
export function requireReadableNumbers() {
  const box = [...document.querySelectorAll("input")].find((input) => input.validity.badInput);
  if (!box) return;
  const message = gettext("This is not a number.");
  box.setCustomValidity(message);
  box.reportValidity();
  box.addEventListener("input", () => box.setCustomValidity(""), { once: true });
  throw new Error(`${box.labels?.[0]?.textContent ?? ""} — ${message}`);
}
