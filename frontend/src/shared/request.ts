// Every form and API request of a page goes through here. The server's half is tomori/saving/middleware.py.

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly body: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export const SIGN_IN = "/sign-in/";
export const sessionEnded = () =>
  gettext("You are signed out. What you typed is still here: sign in, then come back and try again.");
export const unreachable = () => gettext("Tomori cannot be reached. Check your connection and try again.");

/** From the cookie, since signing in again in another tab changes it. */
export const csrfToken = () => /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";

export const randomId = (bytes: number) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** The server may or may not have done what was asked. */
export const isAnswerLost = (failure: unknown) =>
  failure instanceof ApiError && (failure.status === 0 || failure.status >= 500);

// By address, the last request that got no answer. Sent again, it has the same key, and the server does it once.
const unanswered = new Map<string, { content: string; key: string }>();

function contentOf(body?: string | FormData): string {
  if (!(body instanceof FormData)) return body ?? "";
  const entries = [...body].filter(([name]) => name !== "csrfmiddlewaretoken");
  return JSON.stringify(entries, (_key, value) => (value instanceof File ? [value.name, value.size] : value));
}

export async function request(method: string, url: string, body?: string | FormData) {
  const [content, last] = [method + contentOf(body), unanswered.get(url)];
  const key = last?.content === content ? last.key : randomId(16);
  const headers = new Headers({ "X-CSRFToken": csrfToken(), "X-Submission": key });
  if (!(body instanceof FormData)) headers.set("Content-Type", "application/json");
  const answer = await fetch(url, { method, headers, body })
    .then(async (response) => ({ response, text: await response.text() }))
    .catch(() => undefined);
  if (method !== "GET") {
    if (answer && answer.response.status < 500) unanswered.delete(url);
    else unanswered.set(url, { content, key });
  }
  if (!answer) throw new ApiError(unreachable(), 0);
  if (answer.response.status === 401) throw new ApiError(sessionEnded(), 401);
  return answer;
}

let secondClick = false;
addEventListener(
  "click",
  ({ detail }) => {
    secondClick = detail > 1;
    setTimeout(() => {
      secondClick = false;
    });
  },
  true,
);

/** A fast server answers the first click of a double click before the second comes. */
export const isSecondClick = () => secondClick;
