import { createContext, use } from "react";
import type { Server } from "../editor/types";

export type CurveSettings = { curve_coefficients: string[]; curve_rounding: number | string };

/** A number is held as text while it is typed. The API reads both. */
export type Settings = CurveSettings & {
  enabled: boolean;
  xp_min: number | string;
  xp_max: number | string;
  cooldown_seconds: number | string;
  multiplier: number | string;
  role_multipliers: Record<string, number | string>;
  channel_multipliers: Record<string, number | string>;
  no_xp_roles: string[];
  no_xp_channels: string[];
  max_level: number | string;
  announce: "off" | "same_channel" | "channel" | "dm";
  announce_channel: string | null;
  announce_text: string;
  restore_roles_on_rejoin: boolean;
};

export type PageName = "level_settings" | "level_roles" | "level_import" | "leaderboard";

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
  maxFileBytes: number;
  links: Record<PageName | "reward_graph", string>;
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
