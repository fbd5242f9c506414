export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly body: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** `path` is under /api/v1/, unless it starts with a slash. */
export async function api<T = void>(method: string, path: string, body?: unknown): Promise<T> {
  const token = document.querySelector<HTMLMetaElement>("meta[name=csrf-token]")?.content ?? "";
  const response = await fetch(path.startsWith("/") ? path : `/api/v1/${path}`, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(gettext("Tomori cannot be reached. Check your connection and try again."), 0);
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  const reason = answer?.detail ?? Object.values(answer ?? {}).join(" ");
  throw new ApiError(reason || `${response.status} ${response.statusText}`, response.status, answer);
}
