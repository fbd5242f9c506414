// Notes and groups. They are for the people who read the graph, and change nothing that it does.
import type { Graph, Group, Note } from "./types";

// The server's limits.
export const MAX_NOTES = 100;
export const MAX_GROUPS = 100;
export const MAX_NOTE_CHARACTERS = 1000;
export const MAX_GROUP_NAME_CHARACTERS = 80;

/** On the canvas and in a selection, they share one set of ids with the cards. */
export const noteNode = (id: string) => `note:${id}`;
export const groupNode = (id: string) => `group:${id}`;

export const noteName = ({ text }: Note) => text.trim().slice(0, 60) || gettext("Empty note");
export const groupName = ({ name }: Group) => name.trim() || gettext("Unnamed group");

export const addNote = (graph: Graph, note: Note): Graph => ({ ...graph, notes: [...(graph.notes ?? []), note] });

export const setNoteText = (graph: Graph, id: string, text: string): Graph => ({
  ...graph,
  notes: graph.notes?.map((note) => (note.id === id ? { ...note, text } : note)),
});

export const setGroupName = (graph: Graph, id: string, name: string): Graph => ({
  ...graph,
  groups: graph.groups?.map((group) => (group.id === id ? { ...group, name } : group)),
});

export const groupsIn = ({ groups = [] }: Graph, ids: string[]) =>
  groups.filter((group) => ids.includes(groupNode(group.id)));

/** The ids, and those of the cards in any group among them. */
export const withMembers = (graph: Graph, ids: string[]) =>
  new Set([...ids, ...groupsIn(graph, ids).flatMap((group) => group.cards)]);

/** Takes these cards out of their groups, and these groups from around their cards. An empty group goes. */
export function ungroup(graph: Graph, ids: string[]): Graph {
  if (!graph.groups?.length) return graph;
  const leaving = withMembers(graph, ids);
  const groups = graph.groups.map((group) => ({ ...group, cards: group.cards.filter((id) => !leaving.has(id)) }));
  return { ...graph, groups: groups.filter((group) => group.cards.length) };
}

/** Makes or replaces a group. Its cards leave any other. */
export function setGroup(graph: Graph, group: Group): Graph {
  const others = ungroup(graph, [groupNode(group.id), ...group.cards]);
  return { ...others, groups: [...(others.groups ?? []), group] };
}

export function joinGroupOf(graph: Graph, member: string, cardId: string): Graph {
  const group = graph.groups?.find(({ cards }) => cards.includes(member));
  return group ? setGroup(graph, { ...group, cards: [...new Set([...group.cards, cardId])] }) : graph;
}
