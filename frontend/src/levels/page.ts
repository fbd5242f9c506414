import { createContext, use } from "react";
import type { EditorProps, Server } from "../editor/types";
import type * as Api from "../shared/apiTypes";
import type { RankCardProps } from "./RankCard";

export type CurveSettings = { curve_coefficients: string[]; curve_rounding: number | string };

/** A number is held as text while it is typed. The API reads both. */
type Typed<T> = T extends number ? number | string : T extends object ? { [Key in keyof T]: Typed<T[Key]> } : T;

export type Settings = CurveSettings &
  Typed<Required<Omit<Api.LevelSettingsShape, keyof CurveSettings | "curve_preset">>>;

export type PageName = "level_settings" | "level_roles" | "level_rank_card" | "level_import" | "leaderboard";

export type PageProps = {
  page: PageName;
  team: string;
  server: Server;
  canEdit: boolean;
  settings: Settings;
  presets: (CurveSettings & { key: string; name: string })[];
  placeholders: Record<string, string>;
  defaultAnnouncement: string;
  announcementTrouble: string;
  /** Its address while the server is in shadow mode, where going live takes the place of a sync. */
  shadowReport: string;
  timeZone: string;
  publicLeaderboard: string;
  maxFileBytes: number;
  links: Record<PageName | "reward_graph" | "graphs", string>;
  /** Of the first graph, on the page of reward roles. */
  editor?: EditorProps;
  rankCard?: RankCardProps;
};

export const PageContext = createContext<PageProps | null>(null);

/** `base` is where this server's levels are in the API. */
export function usePage() {
  const props = use(PageContext) as PageProps;
  return { ...props, base: `servers/${props.server.id}/levels/` };
}

export const grouped = (value: number) => value.toLocaleString(document.documentElement.lang);

export const roleChoices = ({ roles }: Server) => roles.map(({ id, name }) => ({ id, name: `@${name}` }));

export const channelChoices = (channels: Server["channels"]) =>
  channels.map(({ id, name, holds_messages }) => ({ id, name: holds_messages ? `#${name}` : name }));

/** Hidden channels and archived threads that the settings already name. */
export const unlistedChannels = ({ channels, channel_names = {} }: Server) =>
  Object.entries(channel_names)
    .filter(([id]) => !channels.some((channel) => channel.id === id))
    .map(([id, name]) => ({ id, name: `#${name}` }));
