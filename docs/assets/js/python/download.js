// Fetches the files that make up Python, and keeps them for the next page.

import { build, siteUrl } from "../build.js";

const VENDOR = new URL(siteUrl("assets/vendor/"));
const ON_DEMAND = "rest.zip"; // the worker fetches it if a reader imports something unusual

export const NOT_BUILT =
  "This copy of the book cannot run Python: it was built without npm or without a network.";

async function get(path, cache) {
  const response = await fetch(siteUrl(path), { cache });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** { blobs by name, keep(name, blob), forget() }. `onProgress` hears the share that has come. */
export async function download(onProgress, { afresh }) {
  const files = build.python; // [{ name, path, size }]
  if (!files.length) throw new Error(NOT_BUILT);
  // Plain http and some private windows have no store. The browser's own cache serves them.
  const store = await globalThis.caches?.open(`rlbook ${VENDOR.pathname}`).catch(() => undefined);
  const total = files
    .filter(({ name }) => name !== ON_DEMAND)
    .reduce((sum, { size }) => sum + size, 0);
  let arrived = 0;
  const count = (bytes) => {
    arrived += bytes;
    onProgress(Math.min(arrived / total, 1));
  };

  const urls = new Map(files.map(({ name, path }) => [name, siteUrl(path)]));
  // The first interpreter makes the snapshot, which fits only these files in this browser.
  const madeFrom = new URLSearchParams({
    of: [build.worker, ...files.map(({ path }) => path)],
    in: navigator.userAgent,
  });
  urls.set("snapshot", new URL(`snapshot?${madeFrom}`, VENDOR).href);
  const blobs = { snapshot: await (await store?.match(urls.get("snapshot")))?.blob() };

  async function keep(name, blob) {
    blobs[name] = blob;
    await store?.put(urls.get(name), new Response(blob)).catch(() => {}); // a full disk costs time
  }

  async function obtain({ name, path, size }) {
    const kept = await store?.match(urls.get(name));
    if (kept) blobs[name] = await kept.blob();
    if (name === ON_DEMAND) blobs[name] ??= urls.get(name);
    else if (kept) count(size);
    else await keep(name, await unpack(await get(path, afresh ? "reload" : "force-cache"), count));
  }

  await Promise.all(files.map(obtain));
  const current = new Set(urls.values());
  for (const old of (await store?.keys()) ?? []) if (!current.has(old.url)) store.delete(old);
  return { blobs, keep, forget: () => Promise.all([...current].map((url) => store?.delete(url))) };
}

/** A file that was cut short fails gzip's checksum here, and so is never kept. */
function unpack(response, count) {
  const counter = new TransformStream({
    transform(chunk, next) {
      count(chunk.length);
      next.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(body).blob();
}
