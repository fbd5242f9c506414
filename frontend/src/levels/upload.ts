import { csrfToken, sessionEnded, unreachable } from "../shared/request";

/** Unlike fetch, XMLHttpRequest tells how much has been sent. */
export function upload<T>(path: string, files: File[], onProgress: (share: number) => void): Promise<T> {
  const [request, form] = [new XMLHttpRequest(), new FormData()];
  for (const file of files) form.append("file", file);
  request.open("POST", `/api/v1/${path}`);
  request.responseType = "json";
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  return new Promise((resolve, reject) => {
    request.onerror = () => reject(new Error(unreachable()));
    request.onload = () => {
      const { status, statusText, response } = request;
      if (status < 300) resolve(response);
      else if (status === 401) reject(new Error(sessionEnded()));
      else reject(new Error(response?.detail ?? response?.file?.[0] ?? `${status} ${statusText}`));
    };
    request.send(form);
  });
}
