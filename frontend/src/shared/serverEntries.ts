// A server's roles and channels, as a picker lists them.
import type * as Api from "./apiTypes";
import type { Entry } from "./Picker";
import { cssColor } from "./text";

/** `acts` says that the bot is to give the role, so that one which it cannot give says why. */
export const roleEntries = (roles: Api.RoleChoice[], acts = false): Entry[] =>
  roles.map(({ id, name, color, obstacle }) => ({
    value: id,
    label: `@${name}`,
    words: id,
    color: cssColor(color),
    obstacle: acts ? obstacle : undefined,
  }));

/** Under their categories, in Discord's order. `acts` says that the bot is to post there. */
export function channelEntries(channels: Api.ChannelChoice[], acts = false): Entry[] {
  const categories = channels.filter((each) => each.is_category);
  const places = new Map(categories.map(({ name }, place) => [name, place]));
  const headingOf = (each: Api.ChannelChoice) => (each.is_category ? each.name : each.category);
  return [...(acts ? [] : categories), ...channels.filter((each) => !each.is_category)]
    .sort((a, b) => (places.get(headingOf(a)) ?? -1) - (places.get(headingOf(b)) ?? -1))
    .map((each) => ({
      value: each.id,
      label: each.is_category ? each.name : `#${each.name}`,
      words: each.id,
      heading: headingOf(each),
      detail: each.is_category ? gettext("Whole category") : undefined,
      obstacle: acts ? each.obstacle : undefined,
    }));
}
