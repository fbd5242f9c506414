import { leaveTeamPage, listenToTeam } from "./teamSocket";

/** Whatever holds unsaved edits answers this event, as it does when the tab is closed. */
const hasUnsavedEdits = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));

/** A page is drawn for the rights that its reader had then, so it is loaded again when they change. */
export function watchRights() {
  const notice = document.getElementById("rights");
  if (!notice) return;
  const { team = "", rights = "" } = notice.dataset;
  notice.querySelector("button")?.addEventListener("click", () => location.reload());

  const check = async () => {
    const response = await fetch(`/api/v1/teams/${team}/rights/`).catch(() => undefined);
    if (response?.status === 404) leaveTeamPage();
    if (!response?.ok) return;
    notice.hidden = JSON.stringify(await response.json()) === JSON.stringify(JSON.parse(rights));
    if (!notice.hidden && !hasUnsavedEdits()) location.reload();
  };

  // Someone who was removed while this page loaded is refused a socket.
  listenToTeam(team, ({ topic }) => ["rights", "connected", "disconnected"].includes(topic) && check());
  // Someone who was removed while their computer slept cannot connect to hear of it.
  document.addEventListener("visibilitychange", () => document.hidden || check());
}
