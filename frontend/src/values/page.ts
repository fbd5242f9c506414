import { createContext, use } from "react";
import type { Server } from "../editor/types";
import type * as Api from "../shared/apiTypes";

export type PageProps = { server: Server; timezone: string; types: Api.FieldChoice[] };

export const PageContext = createContext<PageProps | null>(null);

/** `base` is where this server's values are in the API. */
export function usePage() {
  const props = use(PageContext) as PageProps;
  return { ...props, base: `servers/${props.server.id}/values/` };
}
