import { ApiError, request, unreachable } from "./request";

export { ApiError };

function parse(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `path` is under /api/v1/, unless it starts with a slash. */
export async function api<T = void>(method: string, path: string, body?: unknown): Promise<T> {
  const url = path.startsWith("/") ? path : `/api/v1/${path}`;
  const { response, text } = await request(method, url, body instanceof FormData ? body : JSON.stringify(body));
  const answer = parse(text);
  if (response.ok) return answer;
  const reason = answer?.detail ?? Object.values(answer ?? {}).join(" ");
  throw new ApiError(reason || `${unreachable()} (${response.status})`, response.status, answer);
}
