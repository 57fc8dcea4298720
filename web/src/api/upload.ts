import { announceChange } from './changes';
import { ApiError, authorization, backOff, PATIENCE, problem } from './http';

type OnProgress = (share: number) => void;

/** Uses XMLHttpRequest, since fetch does not report how much has been sent. */
export async function upload(path: string, file: Blob, onProgress: OnProgress): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    const reply = await put(path, file, onProgress);
    if (reply.status < 300) return announceChange();
    if (!(await backOff(reply.status, reply.getResponseHeader('retry-after'), attempt))) {
      throw problem(reply.status, reply.responseText);
    }
  }
}

function put(path: string, file: Blob, onProgress: OnProgress): Promise<XMLHttpRequest> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('PUT', path);
    for (const [name, value] of Object.entries(authorization()))
      request.setRequestHeader(name, value);
    let timer: number | undefined;
    const waitAnew = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => request.abort(), PATIENCE.slow);
    };
    request.upload.onprogress = ({ loaded, total }) => {
      waitAnew();
      onProgress(total ? loaded / total : 0);
    };
    request.onload = () => resolve(request);
    request.onerror = request.onabort = () => reject(new ApiError(0));
    request.onloadend = () => clearTimeout(timer);
    waitAnew();
    request.send(file);
  });
}
