import { useEffect, useMemo, useRef } from "react";
import { ApiError, api } from "../shared/api";
import { useTeamEvents } from "../shared/live";
import { requireReadableNumbers } from "../shared/numbers";
import { isAnswerLost, randomId } from "../shared/request";
import { keep, recall } from "../shared/tabStorage";
import { useLatestState } from "../shared/useLatestState";
import { useLeaveWarning } from "../shared/useLeaveWarning";
import {
  isEdited,
  opened,
  redone,
  type State,
  settled,
  undone,
  withEdit,
  withOwnVersion,
  withSaved,
} from "./draftState";
import type { Clash, Side } from "./merge";
import type { EditorProps, Graph, Versioned } from "./types";

const IDS_WAIT_MS = 3000;

function restored(name: string, { version, graph, canEdit, catalogue }: EditorProps): State {
  const kept = canEdit && recall<Pick<State, "base" | "graph" | "unanswered">>(name);
  if (!kept) return opened({ version, graph }, catalogue);
  const state = {
    ...withEdit(opened(kept.base, catalogue), kept.graph),
    unanswered: kept.unanswered,
    isRestored: true,
  };
  // After a lost answer, `catchUp` has to find out first whose the later version is.
  const isKnown = version === kept.base.version || (kept.unanswered && version > kept.base.version);
  return isKnown ? state : settled({ ...state, newer: { version, graph } });
}

/** The graph on screen, its undo history, and how it stands to the saved one. */
export function useDraft(props: EditorProps) {
  const path = `graphs/${props.id}/`;
  const [state, setState, latest] = useLatestState(() => restored(path, props));
  const update = (change: (old: State) => State) => setState((old) => settled(change(old)));
  const edited = useMemo(() => isEdited(state), [state]);
  // Our own save is announced too, perhaps before its answer arrives.
  const saving = useRef<Promise<unknown>>(Promise.resolve());

  useLeaveWarning(() => edited);
  useEffect(() => {
    const { base, graph, unanswered } = state;
    keep(path, edited ? { base, graph, unanswered } : undefined);
  }, [path, edited, state]);
  useTeamEvents(props.team, ({ topic, graph }) => {
    if (topic === "connected" || (topic === "graph" && graph === props.id)) catchUp().catch(console.warn);
  });

  async function put(sent: Versioned, repeat = false) {
    const { version } = await api<Versioned>("PUT", path, { ...sent, repeat });
    update((old) => (version > old.base.version ? withSaved(old, { version, graph: sent.graph }) : old));
  }

  async function catchUp() {
    await saving.current;
    const live = await api<Versioned>("GET", path);
    await saving.current;
    // The next version may be our own save, whose answer was lost. Being stale, a repeat cannot save anything.
    const { base, unanswered = [] } = latest.current;
    for (const graph of live.version > base.version ? unanswered : []) {
      await put({ version: base.version, graph }, true).catch((failure: ApiError) => {
        if (failure.status !== 409) throw failure;
      });
    }
    update((old) => (live.version > (old.newer ?? old.base).version ? { ...old, newer: live, choices: {} } : old));
  }

  async function store(request: Promise<unknown>) {
    saving.current = request.catch(() => {});
    await request.catch(async (error) => {
      if (error instanceof ApiError && error.status === 409) await catchUp();
      throw error;
    });
  }

  /** Edits made while the request is under way stay, as unsaved. Answers whether it saved. */
  async function save() {
    requireReadableNumbers();
    while (isEdited(latest.current) && !latest.current.newer) {
      const { base, graph } = latest.current;
      try {
        await store(put({ version: base.version, graph }));
        return true;
      } catch (failure) {
        if (isAnswerLost(failure)) update((old) => ({ ...old, unanswered: [...new Set(old.unanswered).add(graph)] }));
        // It is sent again only if a later version has been merged in.
        if (latest.current.base === base && !latest.current.newer) throw failure;
      }
    }
    return false;
  }

  /** From the server, so that no other editor has them. Without it, random ones do as well. */
  async function newCardIds(count: number): Promise<string[]> {
    const late = new Promise<undefined>((resolve) => setTimeout(resolve, IDS_WAIT_MS));
    const asked = api<{ ids: string[] }>("POST", `${path}card-ids/`, { count }).catch(() => undefined);
    return (await Promise.race([asked, late]))?.ids ?? Array.from({ length: count }, () => `c-${randomId(4)}`);
  }

  return {
    ...state,
    edited,
    /** The graph as it is now, also for a function that has waited. */
    latestGraph: () => latest.current.graph,
    catchUp,
    save,
    newCardIds,
    edit: (change: (graph: Graph) => Graph, name?: string) => update((old) => withEdit(old, change(old.graph), name)),
    undo: () => update(undone),
    redo: () => update(redone),
    /** For a request that saves a new version, which then replaces the screen. */
    adopt: (request: Promise<Versioned>) => store(request.then((saved) => update((old) => withOwnVersion(old, saved)))),
    settle: ({ key }: Clash, side: Side) => update((old) => ({ ...old, choices: { ...old.choices, [key]: side } })),
    discard: () => update((old) => ({ ...withEdit(old, old.base.graph), isRestored: false })),
  };
}

export type Draft = ReturnType<typeof useDraft>;
